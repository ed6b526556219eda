#pragma once

#include <dlfcn.h>

#include <string>

#include "../device.hpp"

namespace probe {

/// A shared library that may be absent. It stays loaded, as CUDA's libraries expect.
class Library {
 public:
  /// Throws Skip.
  explicit Library(const std::string& file) : file_(file), handle_(dlopen(file.c_str(), RTLD_NOW)) {
    if (handle_ == nullptr) throw Skip(file + " did not load. Add its folder to LD_LIBRARY_PATH");
  }

  /// Null where this version lacks it.
  template <typename Function>
  [[nodiscard]] Function* find(const char* name) const {
    return reinterpret_cast<Function*>(dlsym(handle_, name));
  }
  /// Throws Skip.
  template <typename Function>
  [[nodiscard]] Function* need(const char* name) const {
    if (auto* function = find<Function>(name)) return function;
    throw Skip(file_ + " lacks " + name + ". Use a newer one");
  }

 private:
  std::string file_;
  void* handle_;
};

}  // namespace probe
