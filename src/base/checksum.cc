#include "base/checksum.h"

#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>
#include <filesystem>
#include <fstream>

#include "base/owned.h"

namespace churnlab {

std::string Sha256OfFile(const std::string& path, const Context& context) {
  std::error_code ignored;
  if (path == "-" || !std::filesystem::is_regular_file(path, ignored)) return "";
  const Owned<EVP_MD_CTX, EVP_MD_CTX_free> hash(EVP_MD_CTX_new());
  if (!hash || EVP_DigestInit(hash.get(), EVP_sha256()) != 1) return "";
  std::ifstream file(path, std::ios::binary);
  std::string chunk(size_t{1} << 20, '\0');
  while (file.read(chunk.data(), std::ssize(chunk)).gcount() > 0) {
    context.ThrowIfCancelled();
    EVP_DigestUpdate(hash.get(), chunk.data(), file.gcount());
  }
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  if (!file.eof() || EVP_DigestFinal(hash.get(), digest.data(), nullptr) != 1) return "";
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string Sha256Of(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string Sha256InBase64(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  std::array<unsigned char, 2 * SHA256_DIGEST_LENGTH> text{};
  return {text.data(), text.data() + EVP_EncodeBlock(text.data(), digest.data(), digest.size())};
}

}  // namespace churnlab
