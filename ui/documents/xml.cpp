#include "ui/documents/xml.hpp"

#include <sstream>

#include "ui/documents/render.hpp"

namespace rackcast::ui {

XmlElement XmlElement::add(const char* name, std::initializer_list<XmlAttribute> attributes) {
  XmlElement child(node_.append_child(name));
  for (const XmlAttribute& attribute : attributes) child.set(attribute);
  return child;
}

void XmlElement::set(const XmlAttribute& attribute) {
  node_.append_attribute(attribute.name) = clean(attribute.value).toUtf8().constData();
}

void XmlElement::set_text(const std::string& text) {
  node_.append_attribute("xml:space") = "preserve";
  node_.text() = clean(text).toUtf8().constData();
}

XmlFile::XmlFile(const char* root_name, std::initializer_list<XmlAttribute> attributes) {
  pugi::xml_node declaration = document_.append_child(pugi::node_declaration);
  declaration.append_attribute("version") = "1.0";
  declaration.append_attribute("encoding") = "UTF-8";
  declaration.append_attribute("standalone") = "yes";
  XmlElement(document_.root()).add(root_name, attributes);
}

QByteArray XmlFile::bytes() const {
  std::ostringstream out;
  document_.save(out, "", pugi::format_raw, pugi::encoding_utf8);
  return QByteArray::fromStdString(out.str());
}

}  // namespace rackcast::ui
