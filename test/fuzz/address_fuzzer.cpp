// Feeds arbitrary bytes to the parser of braid.attach, and checks what it makes of known addresses.
// tools/fuzz-address builds and runs it.

#include <cstdlib>
#include <set>
#include <string>

#include "catalog/address.h"
#include "sources/odbc/address_form.h"
#include "sources/postgres/address_form.h"
#include "sources/trino/address_form.h"

namespace {

using braid::catalog::Address;
using braid::catalog::parse_address;

std::set<void*> allocations;

void require(bool holds, const std::string& address) {
    if (!holds) {
        fputs(("wrong result for: " + address + "\n").c_str(), stderr);
        abort();
    }
}

// The options as "name=value" in alphabetical order, after the number of the address's form.
std::string summary(const std::string& text) {
    const braid::Vec forms{&braid::libpq::address_form, &braid::odbc::address_form, &braid::trino::address_form};
    const Address address = parse_address(text.c_str(), forms);
    if (address.error != nullptr)
        return "error";
    std::set<std::string> options;
    for (const auto& [name, value] : address.options)
        require(value[0] != '\0' && options.insert(std::string(name) + "=" + value).second, text);
    std::string result = std::to_string(forms.index_of(address.form) + 1);
    for (const std::string& option : options)
        result += " " + option;
    return address.schema == nullptr ? result : result + " in " + address.schema;
}

// Whatever a password holds, properly escaped it stays a password.
void check_escaping(const std::string& password) {
    std::string in_url;
    std::string in_quotes;
    std::string in_braces;
    for (const char letter : password) {
        const auto byte = static_cast<unsigned char>(letter);
        in_url += {'%', "0123456789ABCDEF"[byte / 16], "0123456789ABCDEF"[byte % 16]};
        in_quotes += letter == '\'' || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
        in_braces += std::string(letter == '}' ? 2 : 1, letter);
    }
    for (const std::string& text :
         {"postgresql://u:" + in_url + "@h", "postgres://u@h?password=" + in_url,
          "host=h password='" + in_quotes + "' user=u", "password='" + in_quotes + "' host=h user=u",
          "Server=h;Pwd={" + in_braces + "};Uid=u"})
        require(summary(text) == "1 host=h password=" + password + " user=u", text);
}

constexpr std::pair<const char*, const char*> examples[] = {
    {"postgresql://[::1]:5433,b/d", "1 dbname=d host=::1,b port=5433,"},
    {"postgresql:///d?host=/run/postgresql", "1 dbname=d host=/run/postgresql"},
    {"postgres://h/d?user=me@corp&ssl=true", "1 dbname=d host=h sslmode=require user=me@corp"},
    {"Host=h;SSL Mode=VerifyFull", "1 host=h sslmode=verify-full"},
    {"psql --host=h -p5 --password \\\n  d 'u v'", "1 dbname=d host=h port=5 user=u v"},
    {"psql -c x", "error"},
    {"host=::1", "1 host=::1"},
    {"password=a;b host=h", "1 host=h password=a;b"},
    {"mysql+pymysql://u:100%@h:3306/d?charset=utf8",
     "2 database=d driver=MariaDB Unicode host=h password=100% port=3306 user=u"},
    {"sqlite:///data/a.db", "2 database=/data/a.db driver=SQLite3"},
    {"sqlite:////data/a.db", "2 database=/data/a.db driver=SQLite3"},
    {"jdbc:sqlite:/data/a.db", "2 database=/data/a.db driver=SQLite3"},
    {"jdbc:sqlserver://h:1433;databaseName=d;user=u",
     "2 database=d driver=ODBC Driver 18 for SQL Server host=h port=1433 user=u"},
    {"DSN=My Sales", "2 dsn=My Sales"},
    {"odbc://u:p@sales", "2 dsn=sales password=p user=u"},
    {"Driver={MariaDB Unicode}; SERVER=h; UID=u", "2 driver=MariaDB Unicode host=h user=u"},
    {"driver=SQLite3 database=/a.db", "2 database=/a.db driver=SQLite3"},
    {"trino://u@h/hive/web", "3 catalog=hive url=http://h:8080 user=u in web"},
    {"jdbc:trino://h:8443/hive?accessToken=t", "3 catalog=hive token=t url=https://h:8443"},
    {"https://u@h?catalog=hive", "3 catalog=hive url=https://h user=u"},
    {"trino://h", "error"},
};

} // namespace

// NOLINTBEGIN(readability-identifier-naming): PostgreSQL and libFuzzer chose these names.
extern "C" {

void* palloc(Size size) {
    return *allocations.insert(malloc(size)).first;
}

void* repalloc(void* pointer, Size size) {
    allocations.erase(pointer);
    return *allocations.insert(realloc(pointer, size)).first;
}

char* pnstrdup(const char* text, Size length) {
    return static_cast<char*>(*allocations.insert(strndup(text, length)).first);
}

char* pstrdup(const char* text) {
    return pnstrdup(text, strlen(text));
}

int LLVMFuzzerInitialize(int*, char***) {
    for (const auto& [text, expected] : examples)
        require(summary(text) == expected, text);
    return 0;
}

int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    const std::string text(data, strnlen(data, size));
    summary(text);
    if (!text.empty() && text.size() < 100)
        check_escaping(text);
    for (void* pointer : std::exchange(allocations, {}))
        free(pointer);
    return 0;
}
}
// NOLINTEND(readability-identifier-naming)
