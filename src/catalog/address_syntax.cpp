#include <algorithm>
#include <string_view>

#include "catalog/address_syntax.h"
#include "catalog/address_tls.h"

namespace braid::catalog {
namespace {

using View = std::string_view;

constexpr size_t none = View::npos;
constexpr View blanks = " \t\r\n";
constexpr View digits = "0123456789";
constexpr View letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

char* copy(View text) {
    auto* result = static_cast<char*>(palloc(text.size() + 1));
    *std::copy(text.begin(), text.end(), result) = '\0';
    return result;
}

// Removes and returns the first `length` characters, or all.
View take(View& text, size_t length) {
    const View head = text.substr(0, length);
    text.remove_prefix(head.size());
    return head;
}

View take_until(View& text, View separators) {
    const View head = take(text, text.find_first_of(separators));
    take(text, 1);
    return head;
}

bool skip(View& text, View prefix) {
    const bool is_there =
        text.size() >= prefix.size() && pg_strncasecmp(text.data(), prefix.data(), prefix.size()) == 0;
    take(text, is_there ? prefix.size() : 0);
    return is_there;
}

void skip_blanks(View& text) {
    take(text, text.find_first_not_of(blanks));
}

View trimmed(View text) {
    skip_blanks(text);
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

bool starts_with_keyword(View text) {
    size_t end = text.find_first_not_of(letters);
    while (end != 0 && end != none && (text[end] == '-' || text[end] == '.'))
        end = text.find_first_not_of(letters, end + 1);
    return end != 0 && end != none && text[end] == '=';
}

bool starts_with_url(View text, const Schemes& schemes) {
    if (text.starts_with("jdbc:"))
        return true;
    if (schemes.any(
            [&](const Scheme* known) { return known->names_file && text.starts_with(concat(known->name, ":")); }))
        return true;
    const size_t end = text.find("://");
    return end != none && text.substr(0, end).find_first_of(" \t\r\n=;'\"") == none;
}

View unquoted(View text) {
    const bool is_quoted = text.size() >= 2 && text.front() == text.back() && View("'\"`").find(text.front()) != none;
    return is_quoted ? trimmed(text.substr(1, text.size() - 2)) : text;
}

// What comes along when an address is copied from a shell or an environment file: export DATABASE_URL='…'
View unwrapped(View text, const Schemes& schemes) {
    skip(text, "\xef\xbb\xbf"); // a byte order mark
    text = trimmed(text);
    if (skip(text, "export "))
        skip_blanks(text);
    if (View rest = text; starts_with_keyword(rest)) {
        const View name = take_until(rest, "=");
        const bool is_variable =
            name.ends_with("URL") || name.ends_with("URI") || name.ends_with("url") || name == "dbname";
        if (is_variable && starts_with_url(unquoted(rest), schemes))
            text = rest;
    }
    return unquoted(text);
}

// Whether a shell takes the backslash before `rest` for an escape.
bool is_escape(View rest, char quote) {
    if (rest.empty() || quote == '\'')
        return false;
    return quote != '"' || rest[0] == '"' || rest[0] == '\\';
}

// One word of a shell's command line, without its quotes.
View take_word(View& text) {
    constexpr char no_quote = '\0';
    char* const word = copy(text);
    char* end = word;
    char quote = no_quote;
    while (!text.empty()) {
        const char letter = take(text, 1)[0];
        if (quote == no_quote && blanks.find(letter) != none)
            break;
        if (letter == quote) {
            quote = no_quote;
        } else if (quote == no_quote && (letter == '\'' || letter == '"')) {
            quote = letter;
        } else if (letter == '\\' && is_escape(text, quote)) {
            const char escaped = take(text, 1)[0];
            if (escaped != '\r' && escaped != '\n') // the command goes on in the next line
                *end++ = escaped;
        } else {
            *end++ = letter;
        }
    }
    skip_blanks(text);
    return {word, end};
}

bool is_psql_command(View text) {
    if (text.starts_with("PGPASSWORD="))
        take_word(text);
    return skip(text, "psql ");
}

struct PsqlFlag {
    View brief, full;
    Text name;
};

constexpr PsqlFlag psql_flags[] = {
    {"-h", "--host", "host"}, {"-p", "--port", "port"}, {"-U", "--username", "user"}, {"-d", "--dbname", "dbname"}};

class AddressReader {
public:
    explicit AddressReader(Schemes schemes = {}) : schemes_(std::move(schemes)) {}

    AddressSyntax read(View text) {
        if (is_psql_command(text))
            read_psql_command(text);
        else if (starts_with_url(text, schemes_))
            read_url(text);
        else if (has_semicolon_list(text))
            read_semicolon_list(text);
        else
            read_keywords(text);
        return result_;
    }

    AddressSyntax read_list(View text) {
        read_semicolon_list(text);
        return result_;
    }

private:
    void fail(Text error) { result_.error = result_.error != nullptr ? result_.error : error; }

    // As psql does, this takes an address in place of the database's name.
    void add_psql_value(Text name, View value) {
        const bool is_database = same_text(name, "dbname");
        if (is_database && starts_with_url(value, schemes_))
            read_url(value);
        else if (is_database && value.find('=') != none)
            read_keywords(value);
        else
            result_.parts.push({name, copy(value)});
    }

    void read_psql_command(View text) {
        if (skip(text, "PGPASSWORD="))
            add_psql_value("password", take_word(text));
        take_word(text);
        int plain_words = 0;
        while (!text.empty()) {
            View word = take_word(text);
            const auto* flag = std::ranges::find_if(psql_flags, [&](const PsqlFlag& known) {
                return word.starts_with(known.brief) || word.substr(0, word.find('=')) == known.full;
            });
            if (flag != std::end(psql_flags)) {
                take(word, word.starts_with("--") ? flag->full.size() + 1 : flag->brief.size());
                add_psql_value(flag->name, word.empty() ? take_word(text) : word);
            } else if (word.empty() || word == "-W" || word == "--password") {
                continue;
            } else if (word[0] != '-' && plain_words < 2) {
                add_psql_value(plain_words == 0 ? "dbname" : "user", word);
                ++plain_words;
            } else {
                return fail("Of psql's options, only those for the host, port, user and database are understood.");
            }
        }
    }

    // A percent sign without two hexadecimal digits is one that the user did not escape.
    Text decoded(View text) {
        char* const result = copy(text);
        char* end = result;
        while (!text.empty()) {
            const bool is_escaped = text.size() >= 3 && text[0] == '%' &&
                                    isxdigit(static_cast<unsigned char>(text[1])) &&
                                    isxdigit(static_cast<unsigned char>(text[2]));
            const View written = take(text, is_escaped ? 3 : 1);
            const char letter =
                is_escaped ? static_cast<char>(strtol(copy(written.substr(1)), nullptr, 16)) : written[0];
            if (letter == '\0')
                fail("A URL cannot contain %00.");
            *end++ = letter;
        }
        *end = '\0';
        return result;
    }

    void read_hosts(View list) {
        Vec<Text> hosts;
        Vec<Text> ports;
        while (!list.empty()) {
            View item = take_until(list, ",");
            const bool is_ipv6 = skip(item, "[");
            hosts.push(decoded(take_until(item, is_ipv6 ? "]" : ":")));
            skip(item, is_ipv6 ? ":" : "");
            if (item.find_first_not_of(digits) != none)
                fail("The port is not a number. A login is followed by @ and the host; an IPv6 address stands in "
                     "brackets.");
            ports.push(copy(item));
        }
        result_.parts.push({"host", join_text(hosts, ",")});
        if (ports.any([](Text port) { return port[0] != '\0'; }))
            result_.parts.push({"port", join_text(ports, ",")});
    }

    void read_query(View query) {
        while (!query.empty()) {
            View item = take_until(query, "&");
            if (!item.empty() && item.find('=') == none)
                fail("A parameter of the URL has no value. Write an ampersand within a value as %26.");
            if (Text name = decoded(take_until(item, "=")); name[0] != '\0')
                result_.parts.push({name, decoded(item)});
        }
    }

    // Passwords are often pasted unescaped. So parameters begin at the first "?name=", and the login ends at the last
    // "@" before them.
    void read_url(View text) {
        const bool is_jdbc = skip(text, "jdbc:");
        View scheme = take_until(text, ":");
        char* name = copy(take_until(scheme, "+"));
        std::transform(name, name + strlen(name), name, pg_ascii_tolower);
        result_.scheme = name;
        if (const Text suffix = copy(scheme); sounds_like_tls(suffix) || strcasestr(suffix, "https") != nullptr)
            result_.parts.push({"sslmode", "require"});
        const bool has_authority = skip(text, "//");
        const Scheme* known = find_scheme(schemes_, name);
        const Scheme habits = known != nullptr ? *known : Scheme{name};
        const Text separators = is_jdbc && habits.has_jdbc_semicolons ? ";" : "?";
        size_t end = text.find_first_of(separators);
        while (end != none && !starts_with_keyword(text.substr(end + 1)))
            end = text.find_first_of(separators, end + 1);
        View place = take(text, end);
        if (has_authority && !habits.names_file) {
            if (const size_t at = place.rfind('@'); at != none) {
                View login = take(place, at);
                take(place, 1);
                result_.parts.push({"user", decoded(take_until(login, ":"))});
                result_.parts.push({"password", decoded(login)});
            }
            read_hosts(take(place, place.find_first_of("/?")));
            skip(place, "/");
        }
        const View path = take_until(place, "?");
        read_query(place);
        result_.path = decoded(path.substr(0, path.find_last_not_of("/; ") + 1));
        if (skip(text, ";"))
            read_semicolon_list(text);
        else if (skip(text, "?"))
            read_query(text);
    }

    // A semicolon that follows the first value directly, or a first value that libpq would not write so.
    static bool has_semicolon_list(View text) {
        const View name = trimmed(take_until(text, "="));
        skip_blanks(text);
        const size_t semicolon = text.find(';');
        const size_t second_keyword = text.find('=');
        if (name == "password" && semicolon != none && !starts_with_keyword(trimmed(text.substr(semicolon + 1))))
            return false;
        const bool names_driver = pg_strcasecmp(copy(name), "dsn") == 0 || pg_strcasecmp(copy(name), "driver") == 0;
        return !text.starts_with('\'') &&
               (semicolon < second_keyword || (names_driver && (second_keyword == none || text.starts_with('{'))));
    }

    // Within quotes a doubled closing quote stands for itself.
    Text read_quoted(View& text, char closing) {
        char* const result = copy(text);
        char* end = result;
        take(text, 1);
        while (true) {
            if (text.empty()) {
                fail("A quote or brace is not closed.");
                break;
            }
            const char letter = take(text, 1)[0];
            if (letter == closing) {
                if (!text.starts_with(closing))
                    break;
                take(text, 1);
            }
            *end++ = letter;
        }
        *end = '\0';
        return result;
    }

    void read_semicolon_list(View text) {
        while (!trimmed(text).empty()) {
            skip_blanks(text);
            if (skip(text, ";"))
                continue;
            if (text.find('=') >= text.find(';'))
                return fail("A keyword has no value. Put a value that contains a semicolon in braces.");
            Text name = copy(trimmed(take_until(text, "=")));
            skip_blanks(text);
            const bool is_quoted = !text.empty() && View("{'\"").find(text[0]) != none;
            result_.parts.push({name, is_quoted ? read_quoted(text, text[0] == '{' ? '}' : text[0])
                                                : copy(trimmed(take_until(text, ";")))});
        }
    }

    void read_keywords(View text) {
        while (!trimmed(text).empty()) {
            skip_blanks(text);
            Text name = copy(take(text, text.find_first_not_of(letters)));
            skip_blanks(text);
            if (name[0] == '\0' || !skip(text, "="))
                return fail(result_.parts.empty()
                                ? "It is neither a URL nor a list of keyword=value pairs."
                                : "A keyword has no value. Put a value that contains a space in single quotes.");
            skip_blanks(text);
            const View closing = skip(text, "'") ? "'" : blanks;
            char* const value = copy(text);
            char* end = value;
            while (!text.empty() && closing.find(text[0]) == none) {
                const View written = take(text, text[0] == '\\' ? 2 : 1);
                *end++ = written.back();
            }
            *end = '\0';
            if (text.empty() && closing == "'")
                fail("A quote or brace is not closed.");
            take(text, 1);
            result_.parts.push({name, value});
        }
    }

    Schemes schemes_;
    AddressSyntax result_{};
};

} // namespace

const Scheme* find_scheme(const Schemes& schemes, Text name) {
    for (const Scheme* scheme : schemes)
        if (same_text(scheme->name, name))
            return scheme;
    return nullptr;
}

AddressSyntax read_address_syntax(Text text, const Schemes& schemes) {
    return AddressReader(schemes).read(unwrapped(text, schemes));
}

AddressSyntax read_keyword_list(Text text) {
    return AddressReader().read_list(text);
}

} // namespace braid::catalog
