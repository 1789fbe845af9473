#include "catalog/address_tls.h"

#include <algorithm>

namespace braid::catalog {
namespace {

using enum Tls;

// Each takes a mode's name, or yes and no.
struct Keyword {
    Text name;
    Tls if_yes;
    Tls if_no = unsaid;
};

constexpr Keyword keywords[] = {
    {"sslmode", require, disable},
    {"tlsmode", require, disable},
    {"ssl", require, disable},
    {"usessl", require, disable},
    {"usetls", require, disable},
    {"encrypt", require, disable},
    {"tls", verify_full, disable}, // Go's driver verifies unless it is told "skip-verify"
    {"requiressl", require},
    {"forcetls", require},
    {"ssldisabled", disable},
    {"sslaccept", require},
    {"sslverify", verify_ca},
    {"sslverifycert", verify_ca},
    {"verifyservercertificate", verify_ca},
    {"sslverifyservercert", verify_full},
    {"sslverifyidentity", verify_full},
    {"sslcheckhostname", verify_full},
};

constexpr std::pair<Text, Tls> mode_names[] = {
    {"disable", disable},    {"disabled", disable},           {"none", disable},       {"allow", allow},
    {"prefer", prefer},      {"preferred", prefer},           {"optional", prefer},    {"require", require},
    {"required", require},   {"mandatory", require},          {"trust", require},      {"skipverify", require},
    {"noverify", require},   {"acceptinvalidcerts", require}, {"verifyca", verify_ca}, {"verifyfull", verify_full},
    {"strict", verify_full}, {"verifyidentity", verify_full},
};

bool is_among(Text word, std::initializer_list<Text> words) {
    return std::ranges::any_of(words, [&](Text known) { return same_text(word, known); });
}

bool is_yes(Text word) {
    return is_among(word, {"true", "1", "on", "yes"});
}

bool is_no(Text word) {
    return is_among(word, {"false", "0", "off", "no"});
}

// False if the word means nothing.
bool read_mode(const Keyword& keyword, Text word, Tls& mode) {
    for (const auto& [name, named_mode] : mode_names) {
        if (same_text(word, name)) {
            mode = named_mode;
            return true;
        }
    }
    mode = is_yes(word) ? keyword.if_yes : keyword.if_no;
    return is_yes(word) || is_no(word);
}

} // namespace

Text sslmode_of(Tls mode) {
    constexpr Text names[] = {nullptr, "disable", "allow", "prefer", "require", "verify-ca", "verify-full"};
    return names[static_cast<int>(mode)];
}

Text plain_keyword(Text keyword) {
    char* const result = pstrdup(keyword);
    char* end = result;
    for (; *keyword != '\0'; ++keyword)
        if (strchr(" -_.", *keyword) == nullptr)
            *end++ = static_cast<char>(pg_ascii_tolower(*keyword));
    *end = '\0';
    return result;
}

bool sounds_like_tls(Text keyword) {
    const Text name = plain_keyword(keyword);
    constexpr Text parts[] = {"ssl", "tls", "crypt", "cert", "secur", "verif"};
    return std::ranges::any_of(parts, [&](Text part) { return strstr(name, part) != nullptr; });
}

bool TlsWishes::take(Text keyword, Text value) {
    const Text name = plain_keyword(keyword);
    const Text word = plain_keyword(value);
    if (same_text(name, "trustservercertificate")) {
        distrusts_certificate_ = !is_yes(word);
        return true;
    }
    const auto* known = std::ranges::find_if(keywords, [&](const Keyword& one) { return same_text(one.name, name); });
    if (known == std::end(keywords))
        return false;
    if (word[0] == '\0')
        return true;
    if (Tls wish = unsaid; read_mode(*known, word, wish))
        strongest_ = std::max(strongest_, wish);
    else
        error = concat("The value of \"", known->name,
                       "\" is not understood. Write sslmode=disable, prefer, require, verify-ca or verify-full.");
    return true;
}

Tls TlsWishes::mode() const {
    return strongest_ == require && distrusts_certificate_ ? verify_full : strongest_;
}

Tls take_tls(Address& address) {
    TlsWishes wishes;
    Vec<AddressPart> others;
    for (const AddressPart& part : address.options) {
        const bool is_wish = wishes.take(part.name, part.value);
        if (!is_wish)
            others.push(part);
    }
    address.options = others;
    address.error = wishes.error;
    return wishes.mode();
}

} // namespace braid::catalog
