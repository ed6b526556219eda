#pragma once

#include <cstddef>

// How much input is taken, so that a wrong or hostile file is refused within bounded memory. docs/limits.md lists them.
namespace rackcast::limit {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20U;

inline constexpr std::size_t kFileBytes = 64 * kMebibyte;     ///< of any file but a trace
inline constexpr std::size_t kTraceBytes = 8192 * kMebibyte;  ///< once unpacked
inline constexpr std::size_t kLineBytes = 16 * kMebibyte;     ///< in a trace that is not JSON
inline constexpr std::size_t kGzipExpansion = 400;            ///< for what unpacks to more than `kFileBytes`
inline constexpr int kJsonDepth = 32;
inline constexpr int kSacctJsonDepth = 64;
inline constexpr std::size_t kJsonValues = 2'000'000;
inline constexpr std::size_t kSacctJsonValues = 50'000;  ///< in one job without its steps, and outside the jobs
inline constexpr std::size_t kColumns = 16'384;          ///< of a table that is not a trace; as many as Excel has
inline constexpr std::size_t kCells = 30'000'000;        ///< likewise
inline constexpr std::size_t kJobs = 20'000'000;
inline constexpr std::size_t kCandidates = 2000;
inline constexpr std::size_t kNodeGroups = 100;  ///< of a candidate
inline constexpr int kNodesInGroup = 20'000;
inline constexpr std::size_t kSlurmNodes = 200'000;
inline constexpr std::size_t kSlurmFiles = 1000;  ///< that slurm.conf includes

}  // namespace rackcast::limit
