// Decodes text files with ICU.
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/ucsdet.h>

#include <algorithm>
#include <array>
#include <span>
#include <stdexcept>

#include "hardware_db/support/files.hpp"

namespace rackcast {
namespace {

/// ICU counts in 32 bits, and a trace may be larger than that.
constexpr std::size_t kIcuChunk = 1U << 20U;

/// Returns the Unicode encoding that ICU finds in `sample`, or null. Its guesses among the 8-bit encodings rest on the
/// statistics of prose, which say nothing about a table.
const char* unicode_encoding(const std::string& sample) {
  constexpr int kLeastConfidence = 25;  // plain ASCII scores up to 20 as any of them
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), sample.data(), static_cast<std::int32_t>(sample.size()), &status);
  std::int32_t count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (const UCharsetMatch* match : std::span(matches, count)) {
    const char* name = ucsdet_getName(match, &status);
    const bool is_supported = std::string_view(name) == "UTF-8" || std::string_view(name).starts_with("UTF-16");
    if (is_supported && ucsdet_getConfidence(match, &status) >= kLeastConfidence) return name;
  }
  return nullptr;
}

/// Writes one "?" per invalid byte, so that sacct's fixed-width columns stay aligned after a name that it cut short.
void replace_invalid(const void* /*context*/, UConverterToUnicodeArgs* output, const char* /*bytes*/,
                     std::int32_t count, UConverterCallbackReason /*reason*/, UErrorCode* status) {
  *status = U_ZERO_ERROR;
  for (; count > 0; --count) ucnv_cbToUWriteUChars(output, u"?", 1, 0, status);
}

std::string to_utf8(std::string_view bytes, const char* encoding) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer from(ucnv_open(encoding, &status));
  const icu::LocalUConverterPointer to(ucnv_open("UTF-8", &status));
  ucnv_setToUCallBack(from.getAlias(), replace_invalid, nullptr, nullptr, nullptr, &status);
  std::array<UChar, 4096> pivot{};
  UChar* pivot_read = pivot.data();
  UChar* pivot_write = pivot.data();
  std::string text;
  std::string buffer(3 * std::min(bytes.size(), kIcuChunk) + 16, '\0');  // a byte becomes at most three
  while (!bytes.empty()) {
    const char* in = std::to_address(bytes.begin());
    const std::size_t size = std::min(bytes.size(), kIcuChunk);
    bytes.remove_prefix(size);
    char* out = buffer.data();
    ucnv_convertEx(to.getAlias(), from.getAlias(), &out, out + buffer.size(), &in, in + size, pivot.data(), &pivot_read,
                   &pivot_write, pivot.data() + pivot.size(), /*reset=*/0, /*flush=*/static_cast<UBool>(bytes.empty()),
                   &status);
    if (U_FAILURE(status)) throw std::runtime_error(std::string("text could not be decoded: ") + u_errorName(status));
    text.append(buffer.data(), out);
  }
  return text;
}

/// Returns the length of the text's leading ASCII. It tests blocks of a fixed size first, which compilers vectorise.
std::size_t ascii_length(std::string_view bytes) {
  constexpr std::size_t kBlock = 256;
  std::size_t length = 0;
  for (; length + kBlock <= bytes.size(); length += kBlock) {
    unsigned char bits = 0;
    for (std::size_t at = 0; at < kBlock; ++at) bits |= static_cast<unsigned char>(bytes[length + at]);
    if (bits >= 0x80) break;
  }
  while (length < bytes.size() && static_cast<unsigned char>(bytes[length]) < 0x80) ++length;
  return length;
}

}  // namespace

std::string decode_text(std::string bytes) {
  // ICU is shown the file's start and its first non-ASCII text. It sees one character of that first, because it denies
  // that a log is UTF-8 once a tenth of its accented letters are cut in half.
  const std::size_t ascii = ascii_length(bytes);
  const std::string start = bytes.substr(0, std::min<std::size_t>(ascii, 32));
  const char* encoding = unicode_encoding(start + bytes.substr(ascii, 4));
  if (encoding == nullptr) encoding = unicode_encoding(start + bytes.substr(ascii, kIcuChunk));
  if (encoding != nullptr || ascii < bytes.size())
    bytes = to_utf8(bytes, encoding == nullptr ? "windows-1252" : encoding);

  if (bytes.starts_with("\xef\xbb\xbf")) bytes.erase(0, 3);
  if (bytes.find('\r') != std::string::npos) {
    if (bytes.find('\n') == std::string::npos) std::ranges::replace(bytes, '\r', '\n');
    std::erase(bytes, '\r');
  }
  if (bytes.ends_with('\x1a')) bytes.pop_back();  // the end-of-file mark of DOS tools
  return bytes;
}

}  // namespace rackcast
