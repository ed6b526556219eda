#pragma once

#include "device.hpp"

namespace probe {

class ScratchFile;

/// A file with no name, so that nothing is left however the program ends, opened past the page cache. It grows to
/// `most_bytes`, or to a tenth of the free space. Throws Skip.
[[nodiscard]] std::shared_ptr<ScratchFile> open_scratch_file(const std::string& folder, std::int64_t most_bytes);

// Several streams of large blocks, as a job's data loaders and checkpoints make.
[[nodiscard]] std::unique_ptr<Work> storage_write(std::shared_ptr<ScratchFile> file);
[[nodiscard]] std::unique_ptr<Work> storage_read(std::shared_ptr<ScratchFile> file);

/// Such as "xfs" or "lustre". Empty where the system does not say.
[[nodiscard]] std::string file_system_of(const std::string& folder);

}  // namespace probe
