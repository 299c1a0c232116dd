#include "kernels/binary_cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace cu2cl {
namespace {

using File = std::unique_ptr<FILE, int (*)(FILE*)>;

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

std::string digest(std::string_view bytes) {
    return std::to_string(std::hash<std::string_view>()(bytes));
}

// The same folder as in `src/cc/runtime/cache.rs`; empty if there is none.
std::string cache_folder() {
    if (!environment("CU2CL_CACHE").empty()) return environment("CU2CL_CACHE");
    if (!environment("XDG_CACHE_HOME").empty()) return environment("XDG_CACHE_HOME") + "/cu2cl";
    return environment("HOME").empty() ? "" : environment("HOME") + "/.cache/cu2cl";
}

// Tells a file's own contents from damaged ones, and from those of another file of the cache.
std::string seal(const std::string& path, std::string_view binary) {
    return digest(path.substr(path.rfind('/') + 1)) + " " + digest(binary);
}

// Whether nobody but this user can have written it.
bool is_own(const struct stat& status) {
    return status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
}

void make_folders_above(const std::string& path) {
    for (size_t slash = 0; (slash = path.find('/', slash + 1)) != std::string::npos;) {
        mkdir(path.substr(0, slash).c_str(), 0700);
    }
}

bool can_write_pocl_cache() {
    std::string parent = environment("XDG_CACHE_HOME");
    if (parent.empty() && !environment("HOME").empty()) parent = environment("HOME") + "/.cache";
    if (parent.empty()) return false;
    make_folders_above(parent + "/");
    for (const char* inner : {"/pocl/kcache/", "/pocl/", "/"}) {
        const std::string folder = parent + inner;
        if (!access(folder.c_str(), F_OK)) return !access(folder.c_str(), W_OK | X_OK);
    }
    return false;
}

}  // namespace

std::string give_drivers_a_cache() {
    const std::string chosen = environment("POCL_CACHE_DIR");
    if (!chosen.empty()) {
        make_folders_above(chosen + "/");
        if (!access((chosen + "/").c_str(), W_OK | X_OK)) return "";
        return "PoCL cannot write its cache in POCL_CACHE_DIR, " + chosen;
    }
    if (can_write_pocl_cache()) return "";
    for (const std::string& parent : {environment("TMPDIR"), std::string("/tmp")}) {
        if (parent.empty()) continue;
        const std::string folder = parent + "/cu2cl-" + std::to_string(geteuid());
        mkdir(folder.c_str(), 0700);
        struct stat status;
        if (lstat(folder.c_str(), &status) || !S_ISDIR(status.st_mode) || !is_own(status)) continue;
        setenv("POCL_CACHE_DIR", (folder + "/pocl").c_str(), true);
        return "";
    }
    return "PoCL can write its cache neither in HOME nor in /tmp; set POCL_CACHE_DIR to a folder";
}

std::string cache_path(const Device& device, std::string_view source, const std::string& options) {
    // PoCL 3.1 has a cache of its own, and asking it for a binary compiles every kernel again.
    if (cache_folder().empty() || (device.is_pocl && environment("POCL_KERNEL_CACHE") != "0"))
        return "";
    const std::string driver =
        device.name + cl::text(cl::GetDeviceInfo, device.id, cl::driver_version) +
        cl::text(cl::GetPlatformInfo, device.platform, cl::platform_version) +
        cl::text(cl::GetDeviceInfo, device.id, cl::device_version) + device.extensions +
        std::to_string(cl::number<cl::Bits>(device.id, cl::device_single_fp_config)) +
        environment("POCL_WORK_GROUP_METHOD") + environment("OCLGRIND_BUILD_OPTIONS");
    return cache_folder() + "/binaries/" + digest(source) + "-" + digest(driver + options);
}

// Drivers trust binaries, so a cached file must be this user's, and start with its seal.
std::string read_binary(const std::string& path) {
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return "";
    const File file(fdopen(descriptor, "rb"), std::fclose);
    struct stat status;
    if (!file || fstat(descriptor, &status) || !S_ISREG(status.st_mode) || !is_own(status))
        return "";
    std::string bytes;
    char block[1 << 14];
    while (const size_t count = std::fread(block, 1, sizeof block, file.get()))
        bytes.append(block, count);
    const size_t line_end = bytes.find('\n');
    if (line_end == std::string::npos) return "";
    std::string binary = bytes.substr(line_end + 1);
    return bytes.substr(0, line_end) == seal(path, binary) ? binary : "";
}

// The file appears whole or not at all, however many programs write it at once.
void write_binary(const std::string& path, const std::string& binary) {
    if (binary.empty()) return;

    make_folders_above(path);
    std::string temporary = path + ".XXXXXX";
    const int descriptor = mkstemp(temporary.data());
    if (descriptor < 0) return;
    const std::string bytes = seal(path, binary) + "\n" + binary;
    const bool is_written = write(descriptor, bytes.data(), bytes.size()) == ssize_t(bytes.size());
    close(descriptor);
    if (!is_written || std::rename(temporary.c_str(), path.c_str())) unlink(temporary.c_str());
}

}  // namespace cu2cl
