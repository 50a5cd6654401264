#pragma once

#include <string>

// What a cell looks like, whatever its column is called.
namespace churnlab {

bool IsEmail(const std::string& text);
bool IsIpAddress(const std::string& text);
// Written as only a phone number is: +44 20 7946 0000, (555) 555-0100 or 555 555 0100.
bool IsPhoneNumber(const std::string& text);
bool IsStreetAddress(const std::string& text);

// With 9 for each digit, and A and a for each ASCII letter: "Ab-12" is "Aa-99".
std::string MaskOf(std::string text);

}  // namespace churnlab
