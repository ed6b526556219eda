#pragma once

#include <QByteArray>
#include <initializer_list>
#include <pugixml.hpp>
#include <string>

namespace rackcast::ui {

/// An attribute of an XML element.
struct XmlAttribute {
  XmlAttribute(const char* key, std::string text) : name(key), value(std::move(text)) {}
  XmlAttribute(const char* key, int number) : name(key), value(std::to_string(number)) {}

  const char* name;
  std::string value;
};

/// A handle for building an element of a pugixml tree. pugixml does the escaping. Text and attribute values also pass
/// through `clean`, because XML has no way to write most control characters.
class XmlElement {
 public:
  explicit XmlElement(pugi::xml_node node) : node_(node) {}

  /// Appends a child element and returns it.
  XmlElement add(const char* name, std::initializer_list<XmlAttribute> attributes = {});
  /// Appends an attribute.
  void set(const XmlAttribute& attribute);
  /// Sets the element's text, and tells readers to keep its leading and trailing spaces.
  void set_text(const std::string& text);

 private:
  pugi::xml_node node_;
};

/// An XML file that is being built.
class XmlFile {
 public:
  XmlFile(const char* root_name, std::initializer_list<XmlAttribute> attributes);

  [[nodiscard]] XmlElement root() { return XmlElement(document_.document_element()); }
  /// Returns the file in UTF-8, with no whitespace added between elements.
  [[nodiscard]] QByteArray bytes() const;

 private:
  pugi::xml_document document_;
};

}  // namespace rackcast::ui
