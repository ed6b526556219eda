#include "storage.hpp"

#include <fcntl.h>
#include <mntent.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstring>
#include <random>

#include "host.hpp"
#include "signals.hpp"

namespace probe {
namespace {

constexpr int kStreams = 4;
constexpr std::int64_t kBlock = 4 * kMiB;
constexpr std::int64_t kRound = kStreams * kBlock;

struct alignas(4096) Page {
  std::array<std::uint64_t, 512> words;
};
using Block = std::vector<Page>;

Block random_block() {
  Block block(kBlock / sizeof(Page));
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): it need only defeat compression
  for (Page& page : block) std::generate(page.words.begin(), page.words.end(), std::ref(random));
  return block;
}

/// Makes every page of the file unique, so that deduplicating storage gains nothing.
void stamp(Block& block, std::int64_t offset) {
  for (Page& page : block) page.words[0] = static_cast<std::uint64_t>(offset++);
}

std::string last_error() { return std::strerror(errno); }

}  // namespace

class ScratchFile {
 public:
  ScratchFile(const std::string& folder, std::int64_t rounds) : most_rounds(rounds) {
    descriptor = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (descriptor < 0) {  // network file systems mostly lack O_TMPFILE
      const SignalsHeld held;
      std::string name = folder + "/.rackcast-probe-XXXXXX";
      descriptor = mkstemp(name.data());
      if (descriptor < 0) throw Skip("cannot write in the folder (" + last_error() + "). Choose another with --folder");
      unlink(name.c_str());
    }
  }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() { close(descriptor); }

  void move(bool writing, Block& block, std::int64_t offset) const {
    const ssize_t moved =
        writing ? pwrite(descriptor, block.data(), kBlock, offset) : pread(descriptor, block.data(), kBlock, offset);
    if (moved == kBlock) return;
    if (moved < 0 && errno == EINVAL) throw Skip("this file system cannot bypass the page cache");
    if (writing && (moved >= 0 || errno == ENOSPC || errno == EDQUOT || errno == EFBIG))
      throw Skip("the folder ran out of space. Choose another with --folder");
    throw std::runtime_error(moved < 0 ? last_error() : "the file is shorter than what was written");
  }

  int descriptor = -1;
  std::int64_t most_rounds;
  std::int64_t written_rounds = 0;
};

namespace {

class Streams : public Work {
 public:
  Streams(std::shared_ptr<ScratchFile> file, bool writing)
      : file_(std::move(file)),
        writing_(writing),
        rounds_(writing ? file_->most_rounds : file_->written_rounds),
        blocks_(kStreams, random_block()) {}

  [[nodiscard]] std::vector<Effort> efforts() const override { return {{0, kRound}}; }

  double run(int repeats) override {
    const double seconds = in_threads(kStreams, [&](int stream) {
      Block& block = blocks_[static_cast<std::size_t>(stream)];
      for (std::int64_t round = done_; round < done_ + repeats; ++round) {
        if (writing_) stamp(block, offset(round, stream));
        file_->move(writing_, block, offset(round, stream));
      }
      if (writing_ && fdatasync(file_->descriptor) != 0) throw std::runtime_error(last_error());
    });
    done_ += repeats;
    if (writing_) file_->written_rounds = std::min(done_, rounds_);
    return seconds;
  }

  void verify() override {
    Block expected = random_block();
    for (int stream = 0; stream < kStreams; ++stream) {
      Block& block = blocks_[static_cast<std::size_t>(stream)];
      if (writing_) file_->move(false, block, offset(done_ - 1, stream));
      stamp(expected, offset(done_ - 1, stream));
      if (std::memcmp(block.data(), expected.data(), kBlock) != 0)
        throw std::runtime_error("what was read is not what was written");
    }
  }

 private:
  [[nodiscard]] std::int64_t offset(std::int64_t round, int stream) const {
    return round % rounds_ * kRound + stream * kBlock;
  }

  std::shared_ptr<ScratchFile> file_;
  bool writing_;
  std::int64_t rounds_, done_ = 0;
  std::vector<Block> blocks_;
};

}  // namespace

std::shared_ptr<ScratchFile> open_scratch_file(const std::string& folder, std::int64_t most_bytes) {
  const std::string kind = file_system_of(folder);
  if (kind == "tmpfs" || kind == "ramfs") throw Skip("the folder is in memory. Choose one on a disk with --folder");
  struct statvfs space{};
  if (statvfs(folder.c_str(), &space) != 0) throw Skip("cannot read the folder's free space: " + last_error());
  const std::int64_t rounds =
      std::min(most_bytes, static_cast<std::int64_t>(space.f_bavail * space.f_frsize / 10)) / kRound;
  if (rounds == 0) throw Skip("the folder has too little free space. Choose another with --folder");
  auto file = std::make_shared<ScratchFile>(folder, rounds);
  if (fcntl(file->descriptor, F_SETFL, O_DIRECT) != 0) throw Skip("this file system cannot bypass the page cache");
  return file;
}

std::unique_ptr<Work> storage_write(std::shared_ptr<ScratchFile> file) {
  return std::make_unique<Streams>(std::move(file), true);
}

std::unique_ptr<Work> storage_read(std::shared_ptr<ScratchFile> file) {
  if (!file || file->written_rounds == 0) throw Skip("nothing could be written to read back");
  return std::make_unique<Streams>(std::move(file), false);
}

std::string file_system_of(const std::string& folder) {
  std::array<char, PATH_MAX> resolved{};
  const std::unique_ptr<FILE, int (*)(FILE*)> mounts(setmntent("/proc/self/mounts", "r"), endmntent);
  if (realpath(folder.c_str(), resolved.data()) == nullptr || !mounts) return "";
  const std::string path = std::string(resolved.data()) + "/";
  std::string kind;
  std::size_t longest = 0;
  while (const mntent* mount = getmntent(mounts.get())) {
    std::string place = mount->mnt_dir;
    if (place != "/") place += "/";
    if (path.compare(0, place.size(), place) != 0 || place.size() < longest) continue;
    longest = place.size();
    kind = mount->mnt_type;
  }
  return kind;
}

}  // namespace probe
