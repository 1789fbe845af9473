#include "sources/duckdb/engine/files/formats/parquet_footer.h"

#include <filesystem>

#include "sources/duckdb/engine/files/texts.h"

namespace braid::duckdb::engine::files {
namespace {

// A file ends with its footer, the footer's length, and this.
constexpr std::string_view end_mark = "PAR1";
constexpr size_t length_bytes = 4, tail_bytes = length_bytes + end_mark.size();

Failure damaged(const std::string& alias) {
    return {"58030", "could not read the footer of file " + named(alias)};
}

// Steps through values in Thrift's compact protocol.
class Thrift {
public:
    enum Type : uint8_t { stop, yes, no, i8, i16, i32, i64, real, binary, list, set, map, structure };
    struct Head {
        Type type;
        int64_t number; // a field's own, or the count of a list's elements
    };

    Thrift(std::string_view bytes, const std::string& alias) : bytes_(bytes), alias_(alias) {}

    size_t position() const { return position_; }

    Head take_field(int64_t earlier_number) {
        const uint8_t byte = take_byte();
        const auto type = static_cast<Type>(byte & 15);
        if (type == stop || byte >> 4 != 0)
            return {type, earlier_number + (byte >> 4)};
        return {type, static_cast<int64_t>(take_number() / 2)};
    }

    Head take_list() {
        const uint8_t byte = take_byte();
        return {static_cast<Type>(byte & 15), byte >> 4 == 15 ? static_cast<int64_t>(take_number()) : byte >> 4};
    }

    // A schema has no other types.
    void skip(Type type, int depth = 0) {
        constexpr int deepest = 16;
        if (type == i8 || type == binary) {
            advance(type == i8 ? 1 : take_number());
        } else if (type == i16 || type == i32 || type == i64) {
            take_number();
        } else if (type == structure && depth < deepest) {
            for (Head field = take_field(0); field.type != stop; field = take_field(0))
                skip(field.type, depth + 1);
        } else if (type != yes && type != no) {
            throw damaged(alias_);
        }
    }

private:
    void advance(uint64_t count) {
        if (count > bytes_.size() - position_)
            throw damaged(alias_);
        position_ += count;
    }

    uint8_t take_byte() {
        advance(1);
        return bytes_[position_ - 1];
    }

    uint64_t take_number() {
        uint64_t number = 0;
        for (int shift = 0; shift < 64; shift += 7) {
            const uint8_t byte = take_byte();
            number |= uint64_t{byte & 127U} << shift;
            if (byte < 128)
                return number;
        }
        throw damaged(alias_);
    }

    std::string_view bytes_;
    const std::string& alias_;
    size_t position_ = 0;
};

// The fields up to an element's name say how it is stored, and the later ones what it means.
std::string bare_element(std::string_view element, Bare how, const std::string& alias) {
    constexpr int64_t name_field = 4;
    // Field 1, the type, is FIXED_LEN_BYTE_ARRAY, and field 2, its length, is 12. Of repeated fields the last counts.
    constexpr std::string_view twelve_bytes = "\x05\x02\x0e\x05\x04\x18";
    Thrift thrift(element, alias);
    for (Thrift::Head field{Thrift::stop, 0}; field.number != name_field;) {
        field = thrift.take_field(field.number);
        thrift.skip(field.type);
    }
    std::string bare(element.substr(0, thrift.position()));
    bare += how == Bare::int96_as_bytes ? twelve_bytes : "";
    return bare + static_cast<char>(Thrift::stop);
}

struct Change {
    size_t old_length;
    std::string bytes;
};

// Of the footer's start, up to the end of the schema.
Change change_of(std::string_view footer, const BareColumns& columns, const std::string& alias) {
    constexpr int64_t schema_field = 2;
    Thrift thrift(footer, alias);
    for (auto field = thrift.take_field(0); field.number != schema_field; field = thrift.take_field(field.number))
        thrift.skip(field.type);
    const auto count = static_cast<size_t>(thrift.take_list().number);
    std::string bytes(footer.substr(0, thrift.position()));
    for (size_t place = 0; place < count; ++place) {
        const size_t start = thrift.position();
        thrift.skip(Thrift::structure);
        const std::string_view element = footer.substr(start, thrift.position() - start);
        const auto column = columns.find(place);
        bytes += column != columns.end() ? bare_element(element, column->second, alias) : std::string(element);
    }
    return {thrift.position(), std::move(bytes)};
}

// A file that is put together from parts of another and from new bytes.
class Pieces : public ByteSource {
public:
    explicit Pieces(std::string original) : original_(std::move(original)) {}

    void add_original(uint64_t start, uint64_t end) { pieces_.push_back({start, end - start, {}}); }
    void add_new(const std::string& bytes) { pieces_.push_back({0, bytes.size(), bytes}); }

    bool read(uint64_t offset, std::span<char> bytes) noexcept override {
        for (const Piece& piece : pieces_) {
            const uint64_t skipped = std::min(offset, piece.length);
            const std::span<char> part = bytes.first(std::min<uint64_t>(bytes.size(), piece.length - skipped));
            if (!piece.new_bytes.empty())
                std::copy_n(piece.new_bytes.data() + skipped, part.size(), part.data());
            else if (!part.empty() && !read_part(original_, piece.start + skipped, part))
                return false;
            offset -= skipped;
            bytes = bytes.subspan(part.size());
        }
        return true;
    }

private:
    struct Piece {
        uint64_t start, length;
        std::string new_bytes;
    };

    std::string original_;
    std::vector<Piece> pieces_;
};

std::string bytes_before(const std::string& alias, uint64_t end, uint64_t count) {
    if (count > end)
        throw damaged(alias);
    std::string bytes(count, '\0');
    if (!read_part(alias, end - count, bytes))
        throw damaged(alias);
    return bytes;
}

// A length has its lowest byte first.
uint64_t length_in(std::string_view tail) {
    uint64_t length = 0;
    for (size_t index = 0; index < length_bytes; ++index)
        length |= uint64_t{static_cast<uint8_t>(tail[index])} << (8 * index);
    return length;
}

std::string tail_for(uint64_t length) {
    std::string tail;
    for (size_t index = 0; index < length_bytes; ++index)
        tail += static_cast<char>(length >> (8 * index));
    return tail.append(end_mark);
}

} // namespace

StandInMaker with_bare_columns(const BareColumns& columns) {
    return [columns](const std::string& alias, const std::string& /*scratch*/, const Cancelled& /*is_cancelled*/) {
        const uint64_t size = std::filesystem::file_size(alias);
        const uint64_t length = length_in(bytes_before(alias, size, tail_bytes));
        const uint64_t end = size - tail_bytes;
        const Change change = change_of(bytes_before(alias, end, length), columns, alias);
        const uint64_t start = end - length;
        const uint64_t new_length = length - change.old_length + change.bytes.size();
        auto pieces = std::make_shared<Pieces>(alias);
        pieces->add_original(0, start);
        pieces->add_new(change.bytes);
        pieces->add_original(start + change.old_length, end);
        pieces->add_new(tail_for(new_length));
        return StandIn{std::move(pieces), start + new_length + tail_bytes};
    };
}

} // namespace braid::duckdb::engine::files
