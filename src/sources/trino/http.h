// Blocking HTTP requests to one Trino coordinator, and to nowhere else: no proxy is used and no redirect followed.
#pragma once

#include <atomic>

#include "remote/driver.h"

namespace braid::trino {

// A copy of what threads need from the server's and the user mapping's options.
struct Target {
    explicit Target(const remote::Login& login);

    std::string server_name;
    std::string url; // without a slash at the end
    std::string catalog;
    std::string user, password, token;
    std::string root_certificates;
    std::string source; // how Trino lists this client
    remote::Clock::duration connect_timeout;
};

struct Reply {
    long status = 0; // 0: there was none, for the reason in `failure`
    std::string failure;
    bool is_untrusted = false; // the server's certificate was not accepted
    std::chrono::seconds retry_after{0};
    std::string body;
};

// Thrown when a request is given up because its result is no longer wanted.
struct Stopped {};

using StopTest = std::function<bool()>;

class Http {
public:
    explicit Http(const Target& target);

    Reply send(const char* method, const std::string& path, const std::string& body,
               remote::Clock::duration longest_silence, const StopTest& must_stop);

    // For every request from now on.
    void add_header(const std::string& name, const std::string& value);

    // The path and query of an address that Trino gave. Its host is ignored, so credentials cannot be led astray.
    static std::string path_of(const std::string& uri);

private:
    using Handle = std::unique_ptr<void, void (*)(void*)>;

    std::string url_;
    Handle headers_, transfers_, request_;
};

} // namespace braid::trino
