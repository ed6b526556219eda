#pragma once

#include <cstddef>

// Limits on the size of input, so that a wrong or malicious file is rejected before it exhausts memory. docs/limits.md
// lists them.
namespace rackcast::limit {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20U;

inline constexpr std::size_t kFileBytes = 64 * kMebibyte;     ///< for any file except a job trace
inline constexpr std::size_t kTraceBytes = 8192 * kMebibyte;  ///< for a job trace, after decompression
inline constexpr std::size_t kLineBytes = 16 * kMebibyte;     ///< for one line of a job trace that is not JSON
inline constexpr std::size_t kGzipExpansion = 400;            ///< the highest compression ratio, once past `kFileBytes`
inline constexpr int kJsonDepth = 32;
inline constexpr int kSacctJsonDepth = 64;
inline constexpr std::size_t kJsonValues = 2'000'000;
inline constexpr std::size_t kSacctJsonValues = 50'000;  ///< per job, excluding its steps; also outside the jobs
inline constexpr std::size_t kColumns = 16'384;    ///< in a table other than a job trace; the same as Excel's limit
inline constexpr std::size_t kCells = 30'000'000;  ///< in a table other than a job trace
inline constexpr std::size_t kJobs = 20'000'000;
inline constexpr std::size_t kCandidates = 2000;
inline constexpr std::size_t kNodeGroups = 100;  ///< per candidate
inline constexpr int kNodesInGroup = 20'000;
inline constexpr std::size_t kSlurmNodes = 200'000;
inline constexpr std::size_t kSlurmFiles = 1000;  ///< files included from slurm.conf

}  // namespace rackcast::limit
