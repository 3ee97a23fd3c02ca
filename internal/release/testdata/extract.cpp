// Prints what the real operator>> makes of each NUL-terminated text on standard
// input: as uint64, uint32, int64, int32 and bool, with "-" where it fails. Then
// as older releases read it: unchecked, with "-" where nothing is stored, and by atoi.
#include <cstdint>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <sstream>

template <class T> void show(const std::string &text) {
  std::istringstream in(text);
  T n{};
  bool barred = T(-1) > 0 && (in >> std::ws).peek() == '-';
  if (!barred && in >> std::setbase(0) >> n) std::cout << n << ' ';
  else std::cout << "- ";
}

int main() {
  for (std::string text; std::getline(std::cin, text, '\0');) {
    show<uint64_t>(text), show<uint32_t>(text), show<int64_t>(text), show<int32_t>(text);
    std::istringstream word(text), digit(text);
    bool b{};
    if (word >> std::boolalpha >> b || digit >> b) std::cout << b << ' ';
    else std::cout << "- ";
    const size_t untouched = 123456;
    size_t n = untouched;
    std::stringstream(text) >> n;
    if (n != untouched) std::cout << n << ' ';
    else std::cout << "- ";
    std::cout << atoi(text.c_str()) << '\n';
  }
}
