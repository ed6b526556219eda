#pragma once

// The codes of the findings of a replay and its backtest. Each comment lists the finding's arguments.
namespace rackcast::code::replay {

/// A reader warned about the job trace or the Slurm files: message.
inline constexpr const char* kInputWarning = "input-warning";
/// The machine limits a resource that no job requests: resource, which is "gpus", "cpus" or "memory".
inline constexpr const char* kResourceNotRequested = "resource-not-requested";
/// No resource is limited, so each job takes whole nodes.
inline constexpr const char* kWholeNodes = "whole-nodes";
/// A node with several GPU types is replayed as one node per type.
inline constexpr const char* kMixedNodeSplit = "mixed-node-split";
/// Jobs request a GPU type that slurm.conf lacks: gpu_type. It has the path "existing" if the estate lacks it.
inline constexpr const char* kUnknownGpuType = "unknown-gpu-type";
/// Jobs name a partition that slurm.conf, or with that path the estate, lacks: partition.
inline constexpr const char* kUnknownPartition = "unknown-partition";
/// The scheduler needs time limits that some jobs lack: jobs, limit_multiple.
inline constexpr const char* kTimeLimitsAssumed = "time-limits-assumed";
/// Some jobs can never start: jobs, reason.
inline constexpr const char* kJobsUnrunnable = "jobs-cannot-run";

// A backtest has one of these four, for its `Agreement`.
inline constexpr const char* kWaitsClose = "waits-close";
inline constexpr const char* kWaitsRough = "waits-rough";
inline constexpr const char* kWaitsFarTooShort = "waits-far-too-short";
inline constexpr const char* kWaitsFarTooLong = "waits-far-too-long";

/// The overall mean agrees better than the months or the job sizes do: groups ("month" or "size"), factor, and of the
/// worst such group its name and its error, as replayed over recorded less 1.
inline constexpr const char* kErrorsCancel = "errors-cancel";

/// The fitted availability also predicts the second half of the trace better: availability.
inline constexpr const char* kFitGeneralises = "availability-fit-generalises";
/// The fitted availability does not predict the second half of the trace better.
inline constexpr const char* kFitDoesNotGeneralise = "availability-fit-does-not-generalise";

}  // namespace rackcast::code::replay
