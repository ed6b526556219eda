#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <ctime>
#include <fstream>
#include <iostream>

#include "host.hpp"
#include "messages.hpp"
#include "signals.hpp"
#include "suite.hpp"

namespace probe {
namespace {

constexpr const char* kHelp = R"(Measures this node's GPUs, processors, memory and storage for Rackcast.

Usage: rackcast-probe --out FILE.json [OPTIONS]

  --out FILE            write the measurements to this file
  --quick               take about 20 seconds instead of two minutes, with fewer sizes and more noise
  --folder DIR          measure the storage that holds this folder (default: that of FILE); leaves no files there
  --name TEXT           name of this node in the results (default: its host name)
  --use-busy            also measure GPUs that another program is using
  --messages text|json  format of progress and errors on standard error (default: text)
  --version             print the version, and the GPU architectures that this build supports

CUDA_VISIBLE_DEVICES selects the GPUs. The exit status is 1 if a test gave a wrong result.
Next: rackcast calibrate FILE.json --out PROFILE.json, or rackcast accept FILE.json
)";

struct BadInput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Arguments {
  std::string out, folder, name;
  std::string messages = "text";
  bool help = false, version = false;
  SuiteOptions suite;
};

Arguments parse(const std::vector<std::string>& words) {
  Arguments arguments;
  const std::map<std::string, bool*> flags{{"--quick", &arguments.suite.quick},
                                           {"--use-busy", &arguments.suite.use_busy},
                                           {"--help", &arguments.help},
                                           {"-h", &arguments.help},
                                           {"--version", &arguments.version}};
  const std::map<std::string, std::string*> options{{"--out", &arguments.out},
                                                    {"--folder", &arguments.folder},
                                                    {"--name", &arguments.name},
                                                    {"--messages", &arguments.messages}};
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::size_t equals = words[i].find('=');
    const auto option = options.find(words[i].substr(0, equals));
    if (const auto flag = flags.find(words[i]); flag != flags.end()) {
      *flag->second = true;
    } else if (option == options.end()) {
      throw BadInput("unknown option " + words[i] + ". --help lists them.");
    } else if (equals != std::string::npos) {
      *option->second = words[i].substr(equals + 1);
    } else if (i + 1 < words.size() && words[i + 1].rfind("--", 0) != 0) {
      *option->second = words[++i];
    } else {
      throw BadInput(words[i] + " needs a value after it.");
    }
  }
  if (arguments.messages != "text" && arguments.messages != "json")
    throw BadInput("--messages: unknown format " + arguments.messages + ". Give text or json.");
  return arguments;
}

std::string folder_of(const std::string& file) {
  const std::size_t slash = file.rfind('/');
  return slash == std::string::npos ? "." : file.substr(0, std::max<std::size_t>(slash, 1));
}

/// Returns the file type bits of a path's mode, or 0 if the file does not exist.
mode_t type_of(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? status.st_mode & S_IFMT : 0;
}

/// Returns whether saving replaces the file by a rename. A device, a pipe or a link is written to directly.
bool is_replaced(const std::string& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) != 0 || S_ISREG(status.st_mode);
}

/// Checks the output file and the storage folder, so that a mistake is reported before measuring starts.
void check_paths(const Arguments& arguments) {
  if (arguments.out.empty())
    throw BadInput("--out is required. Name a file for the measurements, as in --out node.json.");
  if (type_of(arguments.out) == S_IFDIR) throw BadInput(arguments.out + " is a folder. Give --out the name of a file.");
  if (access((is_replaced(arguments.out) ? folder_of(arguments.out) : arguments.out).c_str(), W_OK) != 0)
    throw BadInput(arguments.out + ": cannot be written (" + std::strerror(errno) +
                   "). Choose another file with --out.");
  if (!arguments.folder.empty() && type_of(arguments.folder) != S_IFDIR)
    throw BadInput(arguments.folder + " is not a folder. Give --folder a folder on the storage to measure.");
}

void save(const std::string& path, const std::string& content) {
  const SignalsHeld held;
  const bool replace = is_replaced(path);
  const std::string written = replace ? path + "." + std::to_string(getpid()) + ".part" : path;
  std::ofstream out(written, std::ios::binary);
  out << content;
  out.close();
  if (out && (!replace || rename(written.c_str(), path.c_str()) == 0)) return;
  const std::string cause = std::strerror(errno);
  if (replace) unlink(written.c_str());
  std::cout << content;
  throw std::runtime_error(path + ": cannot be written (" + cause + "), so the measurements went to standard output.");
}

std::string today() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 16> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%F", gmtime_r(&now, &parts))};
}

int run(Arguments arguments, const Messages& messages) {
  if (arguments.help) {
    std::cout << kHelp;
    return 0;
  }
  const std::string architectures = built_architectures();
  if (arguments.version) {
    std::cout << "rackcast-probe " PROBE_VERSION ", built "
              << (architectures.empty() ? "without CUDA" : "for compute capabilities " + architectures) << '\n';
    return 0;
  }
  check_paths(arguments);
  arguments.suite.progress = [&](double share, const std::string& activity) { messages.progress(share, activity); };
  const auto start = std::chrono::steady_clock::now();
  Host host(arguments.folder.empty() ? folder_of(arguments.out) : arguments.folder);
  Report report{
      today(), arguments.suite.quick, 0, host.info(), {{"probe", PROBE_VERSION}, {"architectures", architectures}}};
  if (!arguments.name.empty()) report.host.name = arguments.name;
  try {
    run_gpu_suite(*open_gpus(), arguments.suite, report);
  } catch (const Skip& skip) {
    skip_gpu_suite(skip.what(), report);
  } catch (const std::exception&) {
    report.measurements.push_back(not_measured({"all"}));
  }
  run_host_suite(host, arguments.suite, report);
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  messages.end_progress();
  save(arguments.out, to_json(report));
  if (is_replaced(arguments.out)) {
    std::cout << to_text(report);
  } else {
    messages.info(to_text(report));  // --out may be standard output, which must hold only the JSON
  }
  for (const Measurement& measurement : report.measurements) {
    if (measurement.status == Measurement::Status::kFailed) return 1;
  }
  return 0;
}

}  // namespace
}  // namespace probe

int main(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // a file size limit then causes an error that can be reported
  const std::vector<std::string> words(argv + 1, argv + argc);
  const probe::Messages messages(words);
  try {
    const int status = probe::run(probe::parse(words), messages);
    std::cout.flush();
    messages.done(status);
    return status;
  } catch (const probe::BadInput& error) {
    messages.error(error.what());
    return 2;
  } catch (const std::exception& error) {
    messages.error(error.what());
    return 1;
  }
}
