#pragma once

#include <dlfcn.h>

#include <string>

#include "../device.hpp"

namespace probe {

/// An optional shared library, loaded at run time. It is never unloaded, as CUDA's libraries require.
class Library {
 public:
  /// Loads the library. Throws Skip if that fails.
  explicit Library(const std::string& file) : file_(file), handle_(dlopen(file.c_str(), RTLD_NOW)) {
    if (handle_ == nullptr) throw Skip(file + " did not load. Add its folder to LD_LIBRARY_PATH");
  }

  /// Returns a function of the library, or null if this version does not have it.
  template <typename Function>
  [[nodiscard]] Function* find(const char* name) const {
    return reinterpret_cast<Function*>(dlsym(handle_, name));
  }
  /// Returns a function of the library. Throws Skip if this version does not have it.
  template <typename Function>
  [[nodiscard]] Function* need(const char* name) const {
    if (auto* function = find<Function>(name)) return function;
    throw Skip(file_ + " lacks " + name + ". Use a newer version of that library");
  }

 private:
  std::string file_;
  void* handle_;
};

}  // namespace probe
