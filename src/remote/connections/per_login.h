// What a session has learned through each user mapping. It is forgotten when the mapping or its server changes.
#pragma once

#include <map>

#include "remote/connections/login.h"

namespace braid::remote {

template <typename Value> class PerLogin {
public:
    // Throws if the endpoint has no mapping.
    Value& of(Endpoint endpoint) {
        const std::shared_ptr<const Login> login = login_for(endpoint);
        Entry& entry = by_mapping_[login->mapping];
        if (entry.login != login)
            entry = {login};
        return entry.value;
    }

private:
    struct Entry {
        std::shared_ptr<const Login> login;
        Value value{};
    };

    std::map<Oid, Entry> by_mapping_;
};

} // namespace braid::remote
