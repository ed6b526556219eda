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
#include "signals.hpp"
#include "suite.hpp"

namespace probe {
namespace {

constexpr const char* kHelp = R"(Measures this node's GPUs, processors, memory and storage for Rackcast.

Usage: rackcast-probe --out FILE.json [OPTIONS]

  --out FILE      where to write the measurements
  --quick         about 20 seconds in place of two minutes, with fewer sizes and more noise
  --folder DIR    the storage to measure (default: the folder of FILE); nothing is left in it
  --name TEXT     what to call this node (default: its host name)
  --use-busy      also measure GPUs that something else is using
  --version       the version, and the GPU architectures that this build has code for

CUDA_VISIBLE_DEVICES chooses the GPUs. The exit status is 1 where a test gave a wrong result.
Next: rackcast calibrate FILE.json --out PROFILE.json, or rackcast accept FILE.json
)";

struct BadInput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Arguments {
  std::string out, folder, name;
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
  const std::map<std::string, std::string*> options{
      {"--out", &arguments.out}, {"--folder", &arguments.folder}, {"--name", &arguments.name}};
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
  return arguments;
}

std::string folder_of(const std::string& file) {
  const std::size_t slash = file.rfind('/');
  return slash == std::string::npos ? "." : file.substr(0, std::max<std::size_t>(slash, 1));
}

/// The type bits, or 0 where there is no such file.
mode_t type_of(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? status.st_mode & S_IFMT : 0;
}

/// A device, a pipe or a link is written through. Anything else is replaced.
bool is_replaced(const std::string& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) != 0 || S_ISREG(status.st_mode);
}

/// Before the minutes of measuring, not after.
void check_places(const Arguments& arguments) {
  if (arguments.out.empty()) throw BadInput("say where to write the measurements: rackcast-probe --out node.json");
  if (type_of(arguments.out) == S_IFDIR) throw BadInput(arguments.out + " is a folder. Give --out the name of a file.");
  if (access((is_replaced(arguments.out) ? folder_of(arguments.out) : arguments.out).c_str(), W_OK) != 0)
    throw BadInput(arguments.out + ": cannot be written (" + std::strerror(errno) +
                   "). Choose another place with --out.");
  if (!arguments.folder.empty() && type_of(arguments.folder) != S_IFDIR)
    throw BadInput(arguments.folder + " is no folder. Give --folder one on the storage to measure.");
}

void save(const std::string& path, const std::string& content) {
  const SignalsHeld held;
  const bool replace = is_replaced(path);
  const std::string first = replace ? path + "." + std::to_string(getpid()) + ".part" : path;
  std::ofstream out(first, std::ios::binary);
  out << content;
  out.close();
  if (out && (!replace || rename(first.c_str(), path.c_str()) == 0)) return;
  const std::string cause = std::strerror(errno);
  if (replace) unlink(first.c_str());
  std::cout << content;
  throw std::runtime_error(path + ": cannot be written (" + cause + "), so the measurements went to standard output.");
}

std::string today() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 16> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%F", gmtime_r(&now, &parts))};
}

int run(Arguments arguments) {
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
  check_places(arguments);
  const bool terminal = isatty(STDERR_FILENO) != 0;
  arguments.suite.progress = [&](double share, const std::string& doing) {
    std::cerr << (terminal ? "\r\033[K" : "") << static_cast<int>(100 * share) << "% " << doing
              << (terminal ? "" : "\n");
  };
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
  if (terminal) std::cerr << "\r\033[K";
  save(arguments.out, to_json(report));
  (is_replaced(arguments.out) ? std::cout : std::cerr) << to_text(report);
  for (const Measurement& measurement : report.measurements) {
    if (measurement.status == Measurement::Status::kFailed) return 1;
  }
  return 0;
}

}  // namespace
}  // namespace probe

int main(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size is then an error that can be reported
  try {
    return probe::run(probe::parse({argv + 1, argv + argc}));
  } catch (const probe::BadInput& error) {
    std::cerr << "rackcast-probe: " << error.what() << '\n';
    return 2;
  } catch (const std::exception& error) {
    std::cerr << "rackcast-probe: " << error.what() << '\n';
    return 1;
  }
}
