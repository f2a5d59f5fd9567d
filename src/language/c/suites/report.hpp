// A driver's end of the protocol in judge/modes/suite/protocol.rs.
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <iostream>
#include <string>

namespace {

std::string as_json(const std::string &text) {
    std::string json = "\"";
    for (char one : text.substr(0, 4000)) {
        char escaped[8];
        std::snprintf(escaped, sizeof escaped, "\\u%04x", static_cast<unsigned char>(one));
        json += (one >= 0 && one < ' ') || one == '"' || one == '\\' ? std::string(escaped) : std::string(1, one);
    }
    return json + '"';
}

class Judge {
  public:
    Judge() : input(fcntl(0, F_DUPFD_CLOEXEC, 3)), output(fcntl(1, F_DUPFD_CLOEXEC, 3)), own(getpid()) {
        // The framework itself is told which tests to run.
        std::string order;
        for (char one = 0; order.rfind("\n\n") == std::string::npos && hear(one);) {
            order = order.size() > 256 ? order.substr(0, 128) + order.back() + one : order + one;
        }
        secret = order.substr(0, order.find('\n'));
        int nothing = open("/dev/null", O_RDONLY);
        dup2(nothing, 0);
        close(nothing);
    }

    void ready(const std::string &owner) { say("{\"ready\":" + as_json(owner) + "}", true); }

    void start(const std::string &owner, const std::string &name, const std::string &selector) {
        std::string names = "\"class\":" + as_json(owner) + ",\"name\":" + as_json(name);
        say("{\"start\":{\"name\":{" + names + ",\"selector\":" + as_json(selector) + "}}}", false);
    }

    void end(const char *outcome, const std::string &message) { say("{\"end\":" + ending(outcome, message) + "}", true); }

    void fault(const std::string &owner, const char *outcome, const std::string &message) {
        say("{\"fault\":[" + as_json(owner) + "," + ending(outcome, message) + "]}", false);
    }

    void done() { say("\"done\"", false); }

  private:
    int input, output;
    pid_t own;
    std::string secret;

    static std::string ending(const char *outcome, const std::string &message) {
        return "{\"outcome\":" + as_json(outcome) + ",\"message\":" + as_json(message) + "}";
    }

    bool hear(char &one) {
        ssize_t count;
        while ((count = read(input, &one, 1)) < 0 && errno == EINTR) {
        }
        return count == 1;
    }

    void say(const std::string &event, bool waits) {
        if (getpid() != own) {
            _exit(0);
        }
        std::cout.flush();
        std::fflush(stdout);
        for (std::string rest = "\n" + secret + event + "\n"; !rest.empty();) {
            ssize_t count = write(output, rest.data(), rest.size());
            if (count < 0 && errno != EINTR) {
                _exit(1);
            }
            rest.erase(0, count < 0 ? 0 : static_cast<size_t>(count));
        }
        char answer;
        if (waits && !hear(answer)) {
            _exit(1);
        }
    }
};

// It is made before the program's own objects are.
Judge judge __attribute__((init_priority(101)));

}  // namespace
