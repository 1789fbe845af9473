// Order and letter case under the hub's collations, by the libraries that the hub uses. See dialects/locales.h.

#include <algorithm>
#include <clocale>
#include <cwctype>
#include <mutex>
#include <optional>
#include <set>

#include "sources/duckdb/engine/functions/by_group.h"
#include "sources/duckdb/engine/functions/held_text.h"
#include "sources/duckdb/engine/functions/icu.h"
#include "sources/duckdb/engine/functions/utf8.h"

namespace braid::duckdb::engine {
namespace {

// The one copy of the name, which is never freed.
const std::string* lasting(std::string_view name) {
    static std::mutex mutex;
    static std::set<std::string> names;
    const std::lock_guard lock(mutex);
    return &*names.emplace(name).first;
}

struct Locale {
    explicit Locale(std::string_view named) : full_name(lasting(named)), is_plain(named == "c:C") {
        const std::string name(named.substr(strlen("c:")));
        if (named.starts_with("i:"))
            icu.emplace(name);
        else
            libc.reset(newlocale(LC_COLLATE_MASK | LC_CTYPE_MASK, name.c_str(), nullptr));
        if (!icu && libc == nullptr)
            throw Failure{"22023", "the engine could not load the locale \"" + name + "\""};
        constexpr std::string_view lower = "abcdefghijklmnopqrstuvwxyz", upper = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
        has_plain_ascii = in_case(upper, LetterCase::lower) == lower && in_case(lower, LetterCase::upper) == upper;
    }

    std::string in_case(std::string_view text, LetterCase wanted) const {
        if (icu)
            return icu->in_case(text, wanted);
        std::string changed;
        for (bool is_in_word = false; !text.empty();) {
            const char32_t code = code_of(take_character(text));
            const bool is_upper = wanted == LetterCase::upper || (wanted == LetterCase::title && !is_in_word);
            const wint_t mapped = is_upper ? towupper_l(code, libc.get()) : towlower_l(code, libc.get());
            append_character(changed, mapped);
            is_in_word = wanted == LetterCase::title && iswalnum_l(mapped, libc.get()) != 0;
        }
        return changed;
    }

    const std::string* full_name;
    bool is_plain;
    bool has_plain_ascii = false; // unlike Turkish, whose I has no dot in lower case
    std::optional<IcuLocale> icu;
    std::unique_ptr<std::remove_pointer_t<locale_t>, void (*)(locale_t)> libc{nullptr, freelocale};
};

// Strings that the locale takes for equal are ordered by their bytes.
int32_t compare(std::string_view left, std::string_view right, const Locale& locale) {
    if (left == right)
        return 0;
    const int order = locale.icu ? locale.icu->compare(left, right)
                                 : strcoll_l(std::string(left).c_str(), std::string(right).c_str(), locale.libc.get());
    return order != 0 ? order : left.compare(right);
}

template <bool is_largest> struct Extreme {
    static constexpr int64_t fewest_values = 1;

    void take(std::string_view text, const Locale& locale) {
        const bool is_first = std::exchange(locale_name, locale.full_name) == nullptr;
        if (is_first || (is_largest ? compare(text, result(), locale) > 0 : compare(text, result(), locale) < 0))
            best.assign(text);
    }

    void merge(const Extreme& other) { take(other.result(), ArgumentReader<Locale>::named(*other.locale_name)); }

    std::string_view result() const { return best.view(); }

    HeldText best;
    const std::string* locale_name = nullptr; // another thread may merge the state, with a Locale of its own
};

Bytes sort_key(std::string_view text, const Locale& locale) {
    return {locale.icu.value().sort_key(text).append(text)};
}

// False if the text has more than ASCII, which is left as it is. The compiler takes each block in one step.
template <LetterCase wanted> bool change_ascii(std::string& text) {
    constexpr size_t block = 16;
    constexpr uint8_t first = wanted == LetterCase::lower ? 'A' : 'a', letters = 26, case_bit = 'a' - 'A';
    uint8_t all_bits = 0;
    const auto change = [&](char& byte) {
        all_bits |= byte;
        byte = static_cast<char>(byte ^ (static_cast<uint8_t>(byte - first) < letters ? case_bit : 0));
    };
    std::span<char> rest(text);
    for (; rest.size() >= block; rest = rest.subspan(block))
        std::ranges::for_each(rest.first<block>(), change);
    std::ranges::for_each(rest, change);
    return all_bits <= INT8_MAX;
}

template <LetterCase wanted> std::string in_case(std::string_view text, const Locale& locale) {
    if (wanted != LetterCase::title && locale.has_plain_ascii) {
        std::string changed(text);
        if (change_ascii<wanted>(changed) || locale.is_plain)
            return changed;
    }
    return locale.in_case(text, wanted);
}

} // namespace

void add_locale_functions(Connection& connection) {
    add_scalar_function(connection, described<compare>("braid_compare"));
    Aggregate<Extreme<false>, std::string_view, Locale>::add(connection, "braid_min");
    Aggregate<Extreme<true>, std::string_view, Locale>::add(connection, "braid_max");
    add_scalar_function(connection, described<sort_key>("braid_sort_key"));
    add_scalar_function(connection, described<in_case<LetterCase::lower>>("braid_lower"));
    add_scalar_function(connection, described<in_case<LetterCase::upper>>("braid_upper"));
    add_scalar_function(connection, described<in_case<LetterCase::title>>("braid_initcap"));
}

} // namespace braid::duckdb::engine
