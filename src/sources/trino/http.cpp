#include <algorithm>
#include <curl/curl.h>

#include "sources/trino/http.h"
#include "sources/trino/threads.h"

namespace braid::trino {
namespace {

constexpr int stop_poll_ms = 20;
constexpr long longest_retry_after_s = 120;
constexpr size_t longest_reply = size_t{1} << 30;

std::string option(const remote::Login& login, std::string_view name) {
    const char* value = login.option(name);
    return value != nullptr ? value : "";
}

size_t receive(const char* bytes, size_t /*one*/, size_t count, void* body) noexcept {
    try {
        return static_cast<std::string*>(body)->append(bytes, count).size() <= longest_reply ? count : 0;
    } catch (const std::bad_alloc&) {
        return 0;
    }
}

} // namespace

Target::Target(const remote::Login& login)
    : server_name(login.server_name), url(option(login, "url")), catalog(option(login, "catalog")),
      user(option(login, "user")), password(option(login, "password")), token(option(login, "token")),
      root_certificates(option(login, "sslrootcert")), source(remote::application_name()),
      connect_timeout(login.connect_timeout) {
    url.erase(0, url.find_first_not_of(" \t\r\n"));
    url.erase(url.find_last_not_of("/ \t\r\n") + 1);
    if (url.empty() || catalog.empty())
        throw remote::connect_error(server_name, "The server lacks the option url or catalog.",
                                    "Set both, as in OPTIONS (url 'https://trino.example', catalog 'hive').");
    if (user.empty() && token.empty())
        throw remote::connect_error(server_name, "The user mapping has neither a user nor a token.");
    if (!(password + token).empty() && pg_strncasecmp(url.c_str(), "https:", strlen("https:")) != 0)
        throw remote::connect_error(server_name, "A password or token is sent only over HTTPS.",
                                    "Give the server an https url, or remove the secret from the user mapping.");
    if (std::ranges::any_of(user + token + catalog, [](unsigned char byte) { return byte < ' '; }))
        throw remote::connect_error(server_name, "The user, token or catalog holds a control character.");
}

Http::Http(const Target& target)
    : url_(target.url), headers_(nullptr, [](void* list) { curl_slist_free_all(static_cast<curl_slist*>(list)); }),
      transfers_(curl_multi_init(), [](void* multi) { curl_multi_cleanup(multi); }),
      request_(curl_easy_init(), [](void* easy) { curl_easy_cleanup(easy); }) {
    if (transfers_ == nullptr || request_ == nullptr)
        throw std::bad_alloc();
    add_header("Content-Type", "text/plain; charset=utf-8");
    add_header("Expect", "");
    add_header("X-Trino-User", target.user);
    add_header("X-Trino-Source", target.source);
    add_header("X-Trino-Catalog", target.catalog);
    add_header("X-Trino-Time-Zone", "UTC");
    add_header("X-Trino-Client-Capabilities", "PARAMETRIC_DATETIME"); // else times lose their microseconds
    CURL* request = request_.get();
    if (!target.token.empty()) {
        add_header("Authorization", "Bearer " + target.token);
    } else if (!target.password.empty()) {
        curl_easy_setopt(request, CURLOPT_USERNAME, target.user.c_str());
        curl_easy_setopt(request, CURLOPT_PASSWORD, target.password.c_str());
    }
    if (!target.root_certificates.empty() && target.root_certificates != "system") {
        curl_easy_setopt(request, CURLOPT_CAINFO, target.root_certificates.c_str());
        curl_easy_setopt(request, CURLOPT_CAPATH, nullptr);
    }
    curl_easy_setopt(request, CURLOPT_HTTPHEADER, headers_.get());
    curl_easy_setopt(request, CURLOPT_PROXY, "");
    curl_easy_setopt(request, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(request, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(request, CURLOPT_BUFFERSIZE, long{CURL_MAX_READ_SIZE});
    curl_easy_setopt(request, CURLOPT_CONNECTTIMEOUT_MS,
                     static_cast<long>(target.connect_timeout / std::chrono::milliseconds(1)));
    curl_easy_setopt(request, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(request, CURLOPT_WRITEFUNCTION, receive);
}

// libcurl leaves out a header without a value.
void Http::add_header(const std::string& name, const std::string& value) {
    curl_slist* list = curl_slist_append(static_cast<curl_slist*>(headers_.get()), (name + ": " + value).c_str());
    if (list == nullptr)
        throw std::bad_alloc();
    if (headers_ == nullptr)
        headers_.reset(list);
}

std::string Http::path_of(const std::string& uri) {
    const size_t start = uri.find("/v1/statement/");
    if (start == std::string::npos)
        throw pg::Error(ERRCODE_PROTOCOL_VIOLATION, "Trino named a next page that is not part of a statement");
    return uri.substr(start);
}

Reply Http::send(const char* method, const std::string& path, const std::string& body,
                 remote::Clock::duration longest_silence, const StopTest& must_stop) {
    Reply reply;
    char reason[CURL_ERROR_SIZE] = "";
    CURL* request = request_.get();
    curl_easy_setopt(request, CURLOPT_URL, (url_ + path).c_str());
    curl_easy_setopt(request, CURLOPT_HTTPGET, 1L);
    if (!body.empty())
        curl_easy_setopt(request, CURLOPT_POSTFIELDS, body.c_str());
    curl_easy_setopt(request, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(request, CURLOPT_LOW_SPEED_TIME,
                     static_cast<long>(std::chrono::ceil<std::chrono::seconds>(longest_silence).count()));
    curl_easy_setopt(request, CURLOPT_WRITEDATA, &reply.body);
    curl_easy_setopt(request, CURLOPT_ERRORBUFFER, reason);

    curl_multi_add_handle(transfers_.get(), request);
    int unfinished = 1;
    while (curl_multi_perform(transfers_.get(), &unfinished) == CURLM_OK && unfinished > 0 && !must_stop() &&
           !is_exiting())
        curl_multi_poll(transfers_.get(), nullptr, 0, stop_poll_ms, nullptr);
    const CURLMsg* outcome = curl_multi_info_read(transfers_.get(), &unfinished);
    const CURLcode result = outcome != nullptr ? outcome->data.result : CURLE_ABORTED_BY_CALLBACK;
    curl_multi_remove_handle(transfers_.get(), request);
    curl_easy_setopt(request, CURLOPT_ERRORBUFFER, nullptr);

    if (result == CURLE_ABORTED_BY_CALLBACK)
        throw Stopped{};
    if (result != CURLE_OK) {
        reply.failure = reason[0] != '\0' ? reason : curl_easy_strerror(result);
        reply.is_untrusted = result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CACERT_BADFILE;
        return reply;
    }
    curl_off_t seconds = 0;
    curl_easy_getinfo(request, CURLINFO_RESPONSE_CODE, &reply.status);
    curl_easy_getinfo(request, CURLINFO_RETRY_AFTER, &seconds);
    reply.retry_after = std::chrono::seconds(std::clamp<curl_off_t>(seconds, 0, longest_retry_after_s));
    return reply;
}

} // namespace braid::trino
