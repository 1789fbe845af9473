#include "sources/postgres/keywords.h"

#include "catalog/options.h"

extern "C" {
#include <commands/dbcommands.h>
#include <mb/pg_wchar.h>
#include <utils/guc.h>
}

namespace braid::libpq {
namespace {

// The escapes are those of log_line_prefix that postgres_fdw knows. Any other stands for nothing.
Text escaped_value(char letter) {
    switch (letter) {
    case 'a':
        return application_name;
    case 'c':
        return psprintf("%lx.%x", static_cast<long>(MyStartTime), MyProcPid);
    case 'C':
        return GetConfigOption("cluster_name", false, false);
    case 'd':
        return get_database_name(MyDatabaseId);
    case 'p':
        return psprintf("%d", MyProcPid);
    case 'u':
        return GetUserNameFromId(GetSessionUserId(), false);
    default:
        return letter == '%' ? "%" : "";
    }
}

std::string expanded_name(std::string_view pattern) {
    std::string name;
    for (size_t index = 0; index < pattern.size(); ++index)
        if (pattern[index] != '%')
            name += pattern[index];
        else if (++index < pattern.size())
            name += pg::call([&] { return escaped_value(pattern[index]); });
    return name;
}

} // namespace

Keywords keywords_for(const remote::Login& login) {
    Keywords keywords;
    for (const auto& option : login.options)
        if (option.first.starts_with("scram_") ||
            pg::call([&] { return catalog::is_connection_option(*login.kind, option.first.c_str()); }))
            keywords[option.first] = option.second;
    const std::string name = expanded_name(keywords["application_name"]);
    keywords["application_name"] = name.empty() ? remote::application_name() : name;
    keywords["client_encoding"] = GetDatabaseEncodingName();
    keywords.erase("connect_timeout");
    return keywords;
}

std::vector<std::string> split_list(const std::string& list) {
    std::vector<std::string> items(1);
    for (const char character : list)
        if (character == ',')
            items.emplace_back();
        else
            items.back() += character;
    return items;
}

std::string join_list(const std::vector<std::string>& items) {
    std::string list;
    for (const std::string& item : items)
        list += ',' + item;
    return list.erase(0, 1);
}

} // namespace braid::libpq
