#pragma once

#include <string_view>

#include "workloads/readers/cell_reader.hpp"
#include "workloads/readers/read_trace.hpp"
#include "workloads/readers/trace_builder.hpp"

namespace rackcast::readers {

/// One file on its way into a trace.
struct Source {
  std::string_view text;  ///< UTF-8 with "\n" line ends
  const ReadOptions& options;
  CellReader& cells;
  TraceBuilder& out;
};

// Each format has a test, which looks only at the start of the text, and a reader. read_trace.cpp lists them.
[[nodiscard]] bool is_sacct_json(const Source& source);
void read_sacct_json(const Source& source);
[[nodiscard]] bool is_lsf(const Source& source);
void read_lsf(const Source& source);
[[nodiscard]] bool is_pbs(const Source& source);
void read_pbs(const Source& source);
[[nodiscard]] bool is_swf(const Source& source);
void read_swf(const Source& source);
[[nodiscard]] bool is_sacct_text(const Source& source);
void read_sacct_text(const Source& source);
void read_csv(const Source& source);
/// Of any delimited text with a header. Throws InputError where it finds none.
void preview_table(const Source& source, std::size_t rows, Preview& preview);

/// How to get an export that holds all we need.
inline constexpr std::string_view kSacctAdvice =
    "Export with:\n  sacct -a -X -D -P -S now-365days -E now -o JobID,User,Account,Partition,QOS,Submit,Eligible,Start,"
    "End,Elapsed,Timelimit,NNodes,NCPUS,ReqTRES,AllocTRES,State,NodeList,JobName > jobs.txt";

}  // namespace rackcast::readers
