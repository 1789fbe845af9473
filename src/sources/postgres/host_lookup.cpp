#include "sources/postgres/host_lookup.h"

#include <algorithm>

#include <arpa/inet.h>
#include <netdb.h>

namespace braid::libpq {
namespace {

// As opposed to an address or a socket's directory.
bool is_name(const std::string& host) {
    in6_addr address{};
    return !host.empty() && host[0] != '/' && host[0] != '@' && inet_pton(AF_INET, host.c_str(), &address) != 1 &&
           inet_pton(AF_INET6, host.c_str(), &address) != 1;
}

std::vector<std::string> addresses_of(const std::string& host, std::string& complaints) {
    const addrinfo wanted{.ai_socktype = SOCK_STREAM};
    addrinfo* first = nullptr;
    if (const int code = getaddrinfo(host.c_str(), nullptr, &wanted, &first); code != 0) {
        complaints +=
            (complaints.empty() ? "" : " ") + ("Host \"" + host + "\" was not found: ") + gai_strerror(code) + '.';
        return {};
    }
    const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(first, freeaddrinfo);
    std::vector<std::string> addresses;
    for (const addrinfo* found = first; found != nullptr; found = found->ai_next)
        if (char text[NI_MAXHOST];
            getnameinfo(found->ai_addr, found->ai_addrlen, text, sizeof text, nullptr, 0, NI_NUMERICHOST) == 0)
            addresses.emplace_back(text);
    return addresses;
}

void look_up(HostLookup& lookup) {
    const std::vector<std::string> names = split_list(lookup.keywords["host"]),
                                   given_ports = split_list(lookup.keywords["port"]);
    std::vector<std::string> hosts, addresses, ports;
    std::string complaints;
    for (size_t index = 0; index < names.size(); ++index) {
        for (std::string& address :
             is_name(names[index]) ? addresses_of(names[index], complaints) : std::vector<std::string>(1)) {
            hosts.push_back(names[index]);
            addresses.push_back(std::move(address));
            ports.push_back(given_ports[given_ports.size() == 1 ? 0 : index]);
        }
    }
    lookup.keywords["host"] = join_list(hosts);
    lookup.keywords["hostaddr"] = join_list(addresses);
    if (given_ports.size() > 1)
        lookup.keywords["port"] = join_list(ports);
    lookup.failure = hosts.empty() ? complaints : "";
}

} // namespace

std::shared_ptr<const HostLookup> HostLookup::start(const Keywords& keywords) {
    const auto items = [&](const char* keyword) {
        return split_list(keywords.contains(keyword) ? keywords.at(keyword) : "");
    };
    // A service file may hold further addresses, and lists of unequal length are for libpq to complain of.
    if (keywords.contains("hostaddr") || keywords.contains("service") || std::ranges::none_of(items("host"), is_name) ||
        (items("port").size() != 1 && items("port").size() != items("host").size()))
        return nullptr;
    const auto lookup = std::make_shared<HostLookup>();
    lookup->keywords = keywords;
    remote::start_thread([lookup] {
        try {
            look_up(*lookup);
        } catch (const std::bad_alloc&) {
            lookup->failure = "Out of memory.";
        }
        lookup->is_done = true;
    });
    return lookup;
}

} // namespace braid::libpq
