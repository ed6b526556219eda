#pragma once

#include "device.hpp"

namespace probe {

class ScratchFile;

/// Opens a temporary file for direct I/O, which bypasses the page cache. The file is unlinked, so it disappears however
/// the program ends. It grows to at most `most_bytes` and a tenth of the free space. Throws Skip if the folder is
/// unsuitable.
[[nodiscard]] std::shared_ptr<ScratchFile> open_scratch_file(const std::string& folder, std::int64_t most_bytes);

// The storage benchmarks use several parallel streams of large blocks, like a job's data loaders and checkpoints.
[[nodiscard]] std::unique_ptr<Work> storage_write(std::shared_ptr<ScratchFile> file);
[[nodiscard]] std::unique_ptr<Work> storage_read(std::shared_ptr<ScratchFile> file);

/// Returns the type of the folder's file system, such as "xfs" or "lustre", or an empty string if it is unknown.
[[nodiscard]] std::string file_system_of(const std::string& folder);

}  // namespace probe
