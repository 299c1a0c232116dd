// Reads what `src/cc/table/encoding.rs` writes.
#include "kernels/table.h"

#include <cstring>
#include <type_traits>
#include <utility>

#include "core/errors.h"

namespace cu2cl {
namespace {

class TableReader {
public:
    TableReader(const char* bytes, std::string& texts) : next(bytes), texts(texts) {
        const size_t size = number();
        texts.reserve(size);
        while (texts.size() < size) {
            const size_t length = number(), distance = number();
            const char* const from =
                distance ? &texts[texts.size() - distance] : std::exchange(next, next + length);
            texts.append(from, length);
        }
    }

    template <class T>
    void read(T& value) {
        if constexpr (std::is_scalar_v<T>)
            value = static_cast<T>(number());
        else
            std::apply([this](auto&... fields) { (this->read(fields), ...); }, value.fields());
    }

    template <class T>
    void read(std::vector<T>& items) {
        items.resize(number());
        for (T& item : items) read(item);
    }

    void read(std::string& value) { value = text(); }
    void read(std::string_view& value) { value = text(); }

private:
    uint64_t number() {
        uint64_t value = 0;
        for (int shift = 0;; shift += 7) {
            const unsigned char byte = *next++;
            value |= uint64_t{byte & 0x7Fu} << shift;
            if (byte < 0x80) return value;
        }
    }

    std::string_view text() {
        const size_t start = number();
        return std::string_view(texts).substr(start, number());
    }

    const char* next;
    const std::string& texts;
};

}  // namespace

std::vector<Translation> read_table(const char* table, std::string& texts) {
    if (std::memcmp(table, &table_version, sizeof table_version) != 0) {
        fail_aloud(cudaErrorInvalidKernelImage,
                   "some of the program's CUDA files were compiled by another version of cu2cl "
                   "than its runtime; compile all of them again, and link with the same version");
    }
    std::vector<Translation> translations;
    TableReader(table + sizeof table_version, texts).read(translations);
    return translations;
}

}  // namespace cu2cl
