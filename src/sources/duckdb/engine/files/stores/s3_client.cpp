#include "sources/duckdb/engine/files/stores/s3_client.h"

#include <algorithm>
#include <curl/curl.h>
#include <filesystem>
#include <span>
#include <thread>
#include <utility>

#include "sources/duckdb/engine/files/names.h"
#include "sources/duckdb/engine/files/stores/s3_users.h"
#include "sources/duckdb/engine/files/texts.h"

namespace braid::duckdb::engine::files {

struct S3Client::Request {
    std::string what; // for messages, as in "read file x"
    std::string key = {};
    std::string query = {}; // with its names in order, as they are signed
    std::vector<std::string> headers = {};
    const char* method = "GET";
    std::string upload = {}; // a local path
    bool heeds_cancel = true;
};

struct S3Reply {
    long status = 0;
    std::string body = {};
    std::string etag = {}, region = {}; // from its headers
};

namespace {

using namespace std::chrono_literals;

constexpr long connect_timeout_s = 10, silence_timeout_s = 30;
constexpr int attempts_when_busy = 6, attempts_to_connect = 3;
constexpr auto first_pause = 100ms, cancel_interval = 10ms;
constexpr size_t longest_reply = size_t{64} << 20, most_listed = 1'000'000;
constexpr long first_redirect = 300, unauthorized = 401, forbidden = 403, not_found = 404, request_timeout = 408,
               precondition_failed = 412, too_many_requests = 429, first_server_error = 500, not_implemented = 501;

// A port other than that of HTTPS suggests a server in the same network, such as MinIO.
std::string endpoint_url(std::string endpoint) {
    endpoint.resize(endpoint.find_last_not_of('/') + 1);
    if (endpoint.find("://") != std::string::npos)
        return endpoint;
    const bool has_other_port = endpoint.find(':') != std::string::npos && !endpoint.ends_with("443");
    return (has_other_port && !endpoint.ends_with(']') ? "http://" : "https://") + endpoint;
}

std::vector<std::string_view> elements(std::string_view xml, const std::string& name) {
    const std::string opening = '<' + name + '>', closing = "</" + name + '>';
    std::vector<std::string_view> contents;
    for (size_t at = xml.find(opening); at != std::string_view::npos; at = xml.find(opening)) {
        xml.remove_prefix(at + opening.size());
        contents.push_back(xml.substr(0, xml.find(closing)));
    }
    return contents;
}

// S3 escapes nothing but ASCII.
std::string unescaped(std::string_view xml) {
    constexpr std::pair<std::string_view, int> entities[] = {
        {"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"apos", '\''}};
    const std::vector<std::string_view> parts = split(xml, '&');
    std::string text(parts[0]);
    for (const std::string_view part : std::span(parts).subspan(1)) {
        const std::string name(part.substr(0, part.find(';')));
        const bool is_hexadecimal = name.starts_with("#x");
        long code =
            name.starts_with('#') ? strtol(&name[is_hexadecimal ? 2 : 1], nullptr, is_hexadecimal ? 16 : 10) : '?';
        for (const auto& [known, meaning] : entities)
            code = name == known ? meaning : code;
        text += static_cast<char>(code);
        text += part.substr(std::min(part.size(), name.size() + 1));
    }
    return text;
}

std::string element(std::string_view xml, const std::string& name) {
    const std::vector<std::string_view> contents = elements(xml, name);
    return contents.empty() ? "" : unescaped(contents[0]);
}

// Not every store escapes its keys as in URLs when it is asked to.
std::string decoded_key(std::string key, bool is_escaped) {
    if (!is_escaped)
        return key;
    std::ranges::replace(key, '+', ' ');
    return percent_decoded(key);
}

std::string without_quotes(std::string_view etag) {
    const std::vector<std::string_view> parts = split(etag.substr(0, etag.find_first_of("\r\n")), '"');
    return std::string(parts[parts.size() > 1 ? 1 : 0]);
}

std::string encoded_path(std::string_view key) {
    std::string path;
    for (const std::string_view part : split(key, '/'))
        path += '/' + percent_encoded(part);
    return path;
}

size_t add_to_reply(char* bytes, size_t /*size*/, size_t count, void* reply) {
    auto& text = *static_cast<std::string*>(reply);
    text.append(bytes, count);
    return text.size() <= longest_reply ? count : 0;
}

size_t note_header(char* bytes, size_t /*size*/, size_t count, void* reply) {
    std::string_view line(bytes, count);
    line = line.substr(0, line.find_first_of("\r\n"));
    const std::string name = in_lower_case(line.substr(0, line.find(':')));
    const std::string_view value = trimmed(line.substr(std::min(line.size(), name.size() + 1)));
    if (name == "etag")
        static_cast<S3Reply*>(reply)->etag = without_quotes(value);
    else if (name == "x-amz-bucket-region")
        static_cast<S3Reply*>(reply)->region = value;
    return count;
}

using CancelTest = std::function<bool()>;

// Once a file is sent whole, only S3's answer tells that it is there and can be removed again.
int stop_if_cancelled(void* is_cancelled, curl_off_t, curl_off_t, curl_off_t upload_size, curl_off_t uploaded) {
    const bool is_sent_whole = upload_size > 0 && uploaded == upload_size;
    return !is_sent_whole && (*static_cast<const CancelTest*>(is_cancelled))() ? 1 : 0;
}

void pause_for(std::chrono::milliseconds duration, const CancelTest& is_cancelled) {
    const auto end = std::chrono::steady_clock::now() + duration;
    while (std::chrono::steady_clock::now() < end) {
        std::this_thread::sleep_for(cancel_interval);
        check(is_cancelled());
    }
}

// Each thread keeps its connections open.
CURL* fresh_handle() {
    [[maybe_unused]] static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
    thread_local const std::unique_ptr<CURL, void (*)(CURL*)> handle(curl_easy_init(), curl_easy_cleanup);
    CURL* curl = handle.get();
    curl_easy_reset(curl);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, connect_timeout_s);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, silence_timeout_s);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, add_to_reply);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, note_header);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, stop_if_cancelled);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    return curl;
}

bool is_busy(const S3Reply& reply) {
    return (reply.status >= first_server_error && reply.status != not_implemented) ||
           reply.status == too_many_requests || reply.status == request_timeout ||
           element(reply.body, "Code") == "RequestTimeout";
}

Failure has_changed(const std::string& what, const std::string& detail) {
    return {"40001", "could not " + what + ", which has changed meanwhile", detail, "Run the transaction again."};
}

// The reply's own message may quote the key.
Failure refusal(const std::string& what, const S3Reply& reply, const std::string& given_region) {
    constexpr size_t longest_word = 50;
    constexpr std::pair<std::string_view, const char*> hints[] = {
        {"ExpiredToken", "Give the user mapping a new key_id, secret and session_token."},
        {"InvalidToken", "Check session_token of the user mapping."},
        {"RequestTimeTooSkewed", "Set the clock of the hub's machine."},
        {"InvalidObjectState", "The file is in an archive class. Restore it, or leave it out with the option files."},
        {"EntityTooLarge", "A new file must be smaller than 5 GB. Insert fewer rows in one transaction."},
    };
    const long status = reply.status;
    const std::string code = element(reply.body, "Code").substr(0, longest_word);
    const std::string region =
        (reply.region.empty() ? element(reply.body, "Region") : reply.region).substr(0, longest_word);
    const std::string detail = "S3 answered " + std::to_string(status) + (code.empty() ? "" : ' ' + code) + '.';
    for (const auto& [known, hint] : hints)
        if (code == known)
            return {"58030", "could not " + what, detail, hint};
    if (status == unauthorized || status == forbidden)
        return {"42501", "permission denied to " + what, detail, "Check key_id and secret of the user mapping."};
    if (status == precondition_failed || code == "NoSuchKey")
        return has_changed(what, detail);
    if (status < unauthorized && !region.empty() && region != given_region)
        return {"58030", "could not " + what, detail, "Set the server's option region to " + region + '.'};
    return {status == not_found ? "58P01" : "58030", "could not " + what, detail,
            is_busy(reply) ? "Try again later." : "Check the server's options path, endpoint and region."};
}

} // namespace

S3Client::S3Client(const protocol::Lake& lake) : lake_(lake), region_(lake.region.empty() ? "us-east-1" : lake.region) {
    for (const std::string_view part : split(std::string_view(lake.path).substr(sizeof "s3://" - 1), '/')) {
        if (bucket_.empty())
            bucket_ = part;
        else if (!part.empty())
            prefix_ = path_below(prefix_, part);
    }
    const std::string amazon = "s3." + region_ + ".amazonaws.com";
    if (lake.endpoint.empty() && bucket_.find('.') == std::string::npos)
        bucket_url_ = "https://" + percent_encoded(bucket_) + '.' + amazon;
    else
        bucket_url_ = endpoint_url(lake.endpoint.empty() ? amazon : lake.endpoint) + '/' + percent_encoded(bucket_);
    if ((lake.key_id + lake.session_token).find_first_of("\r\n") != std::string::npos)
        throw Failure{"28000", "the user mapping's key contains a line break"};
}

S3Reply S3Client::perform(const Request& request) const {
    CURL* curl = fresh_handle();
    const std::string url =
        bucket_url_ + encoded_path(request.key) + (request.query.empty() ? "" : '?' + request.query);
    curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method);
    const CancelTest is_cancelled = [&] { return request.heeds_cancel && S3User::have_all_cancelled(lake_); };
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &is_cancelled);

    std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(
        curl_slist_append(nullptr, "x-amz-content-sha256: UNSIGNED-PAYLOAD"), curl_slist_free_all);
    for (const std::string& header : request.headers)
        curl_slist_append(headers.get(), header.c_str());
    if (!lake_.session_token.empty())
        curl_slist_append(headers.get(), ("x-amz-security-token: " + lake_.session_token).c_str());
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
    if (!lake_.key_id.empty()) { // without a key the request is anonymous: the machine's own identity is never lent
        curl_easy_setopt(curl, CURLOPT_AWS_SIGV4, ("aws:amz:" + region_ + ":s3").c_str());
        curl_easy_setopt(curl, CURLOPT_USERNAME, lake_.key_id.c_str());
        curl_easy_setopt(curl, CURLOPT_PASSWORD, lake_.secret.c_str());
    }

    for (int attempt = 1;; ++attempt) {
        const std::unique_ptr<FILE, int (*)(FILE*)> upload(fopen(request.upload.c_str(), "rbe"), fclose);
        if (!request.upload.empty()) {
            const auto size = static_cast<curl_off_t>(std::filesystem::file_size(request.upload));
            if (upload == nullptr)
                throw std::system_error(errno, std::generic_category(), "could not open the new rows");
            curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
            curl_easy_setopt(curl, CURLOPT_READDATA, upload.get());
            curl_easy_setopt(curl, CURLOPT_INFILESIZE_LARGE, size);
        }
        S3Reply reply;
        curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply.body);
        curl_easy_setopt(curl, CURLOPT_HEADERDATA, &reply);
        const CURLcode outcome = curl_easy_perform(curl);
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
        check(outcome == CURLE_ABORTED_BY_CALLBACK);
        if (outcome == CURLE_OK && reply.status < first_redirect)
            return reply;
        const bool may_pass = outcome == CURLE_OK ? is_busy(reply) : outcome != CURLE_OPERATION_TIMEDOUT;
        if (may_pass && attempt < (outcome == CURLE_OK ? attempts_when_busy : attempts_to_connect))
            pause_for(first_pause * (1 << (attempt - 1)), is_cancelled);
        else if (outcome == CURLE_OK)
            throw refusal(request.what, reply, region_);
        else
            throw Failure{"08006", "could not " + request.what, bucket_url_ + ": " + curl_easy_strerror(outcome) + '.',
                          "Check the server's option endpoint. It may begin with http:// or https://."};
    }
}

std::vector<S3Object> S3Client::list(const std::string& prefix, Depth depth) const {
    const std::string query = std::string(depth == Depth::one_level ? "delimiter=%2F&" : "") +
                              "encoding-type=url&list-type=2&prefix=" + percent_encoded(prefix);
    const std::string what = "list " + named("s3://" + bucket_ + '/' + prefix);
    std::vector<S3Object> objects;
    std::string token;
    do {
        const std::string page =
            perform({.what = what,
                     .query = (token.empty() ? "" : "continuation-token=" + percent_encoded(token) + '&') + query})
                .body;
        if (page.find("<ListBucketResult") == std::string::npos)
            throw Failure{"58030", "the server's endpoint does not answer as S3 does", "",
                          "Give the port of the S3 interface, and not that of a web console."};
        const bool is_escaped = element(page, "EncodingType") == "url";
        for (const std::string_view found : elements(page, "Contents"))
            objects.push_back({decoded_key(element(found, "Key"), is_escaped), std::stoull(element(found, "Size")),
                               without_quotes(element(found, "ETag")), element(found, "LastModified")});
        for (const std::string_view found : elements(page, "CommonPrefixes"))
            objects.push_back({decoded_key(element(found, "Prefix"), is_escaped)});
        if (objects.size() > most_listed)
            throw Failure{"54000", "folder " + named(prefix) + " has too many files"};
        const std::string earlier_token = std::exchange(token, element(page, "NextContinuationToken"));
        const bool has_more = element(page, "IsTruncated") == "true";
        if (page.find("</ListBucketResult>") == std::string::npos ||
            (has_more && (token.empty() || token == earlier_token)))
            throw Failure{"58030", "could not " + what, "S3 sent only a part of the list.",
                          "The store must support version 2 of ListObjects."};
    } while (!token.empty());
    return objects;
}

std::string S3Client::read(const S3Object& object, uint64_t offset, uint64_t count) const {
    const std::string what = "read file " + named(object.key);
    const std::string range = "Range: bytes=" + std::to_string(offset) + '-' + std::to_string(offset + count - 1);
    S3Reply reply = perform({.what = what, .key = object.key, .headers = {range, "If-Match: " + named(object.etag)}});
    if (!reply.etag.empty() && !object.etag.empty() && reply.etag != object.etag) // not every store heeds If-Match
        throw has_changed(what, "");
    if (reply.body.size() != count)
        throw Failure{"58030", "could not " + what, "S3 sent another part than was asked for."};
    return std::move(reply.body);
}

void S3Client::confirm(const S3Object& object) const {
    if (object.size > 0)
        read(object, 0, 1);
}

void S3Client::upload(const std::string& local_path, const std::string& key) const {
    perform({.what = "write file " + named(key), .key = key, .method = "PUT", .upload = local_path});
}

void S3Client::remove(const std::string& key) const {
    perform({.what = "remove file " + named(key), .key = key, .method = "DELETE", .heeds_cancel = false});
}

} // namespace braid::duckdb::engine::files
