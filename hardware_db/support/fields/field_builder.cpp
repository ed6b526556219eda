#include "hardware_db/support/fields/field_builder.hpp"

namespace rackcast {

FieldBuilder& FieldBuilder::help(std::string_view text) {
  field_.help = text;
  return *this;
}

FieldBuilder& FieldBuilder::unit(const char* name) {
  field_.unit = name;
  return *this;
}

FieldBuilder& FieldBuilder::percentage() {
  field_.is_percentage = true;
  return unit("fraction");
}

FieldBuilder& FieldBuilder::advanced() {
  field_.is_advanced = true;
  return *this;
}

FieldBuilder& FieldBuilder::see(const char* page) {
  field_.manual_page = page;
  return *this;
}

FieldBuilder& FieldBuilder::by_default(std::string_view text) {
  field_.describe_default = [fixed = std::string(text)](const FieldScope&) { return fixed; };
  return *this;
}

FieldBuilder& FieldBuilder::by_default(std::string (*describe)(const FieldScope&)) {
  field_.describe_default = describe;
  return *this;
}

FieldBuilder& FieldBuilder::range(double least, double most) {
  field_.range = {least, most};
  return *this;
}

FieldBuilder& FieldBuilder::narrowed(FieldRange (*bounds)(const FieldScope&)) {
  field_.narrowed_range = bounds;
  return *this;
}

FieldBuilder& FieldBuilder::duration(Seconds size, const char* name, double least) {
  FieldAccess& access = field_.access;
  access.get = [get = access.get, size](const void* member) {
    FieldValues values = get(member);
    for (FieldValue& value : values) value.number /= size.value();
    return values;
  };
  access.set = [set = access.set, size](void* member, FieldValues values) {
    for (FieldValue& value : values) value.number *= size.value();
    set(member, values);
  };
  return unit(name).range(least, 10 * kYear / size);
}

FieldBuilder& FieldBuilder::one_of(const char* kind, FieldChoices choices) {
  field_.choice_kind = kind;
  field_.fixed_choices = std::move(choices);
  return *this;
}

FieldBuilder& FieldBuilder::one_of(const char* kind, std::string_view note,
                                   FieldChoices (*choices)(const FieldScope&)) {
  field_.choice_kind = kind;
  return offers(note, choices);
}

FieldBuilder& FieldBuilder::offers(std::string_view note, FieldChoices (*choices)(const FieldScope&)) {
  field_.choice_note = note;
  field_.scoped_choices = choices;
  return *this;
}

FieldBuilder& FieldBuilder::pattern(const char* expression) {
  field_.pattern = expression;
  return *this;
}

FieldBuilder& FieldBuilder::any_scalar() {
  field_.type = FieldType::kScalar;
  return *this;
}

FieldBuilder& FieldBuilder::or_file(bool (*is_file_name)(const std::string&)) {
  field_.is_file_name = is_file_name;
  return *this;
}

FieldBuilder& FieldBuilder::reads(std::vector<std::filesystem::path> (*files_behind)(const std::filesystem::path&)) {
  field_.files_behind = files_behind;
  return *this;
}

FieldBuilder& FieldBuilder::required() {
  field_.is_required = true;
  return always_written();
}

FieldBuilder& FieldBuilder::not_empty(const char* error) {
  field_.empty_list_error = error;
  return required();
}

FieldBuilder& FieldBuilder::at_most(std::size_t items) {
  field_.most_items = items;
  return *this;
}

FieldBuilder& FieldBuilder::or_single_item() {
  field_.accepts_single_item = true;
  return *this;
}

FieldBuilder& FieldBuilder::only_with(const char* key, const char* error) {
  field_.condition = {key, true, error};
  return *this;
}

FieldBuilder& FieldBuilder::only_without(const char* key, const char* error) {
  field_.condition = {key, false, error};
  return *this;
}

FieldBuilder& FieldBuilder::check(void (*hook)(const JsonField&, const FieldScope&)) {
  field_.check = hook;
  return *this;
}

FieldBuilder& FieldBuilder::read_first() {
  field_.is_read_first = true;
  return *this;
}

FieldBuilder& FieldBuilder::always_written() {
  field_.is_always_written = true;
  return *this;
}

FieldBuilder& FieldBuilder::with_decimal_point() {
  field_.keeps_decimal_point = true;
  return *this;
}

FieldBuilder& FieldBuilder::map_entry() {
  const FieldAccess map = field_.access;
  field_.shape = FieldShape::kOptional;
  field_.access.get = [map, key = field_.key](const void* member) {
    FieldValues entries = map.get(member);
    std::erase_if(entries, [&](const FieldValue& entry) { return entry.name != key; });
    return entries;
  };
  field_.access.set = [map, key = field_.key](void* member, const FieldValues& values) {
    FieldValues entries = map.get(member);
    std::erase_if(entries, [&](const FieldValue& entry) { return entry.name == key; });
    for (const FieldValue& value : values) entries.emplace_back(value).name = key;
    map.set(member, entries);
  };
  return *this;
}

FieldBuilder StructTableBuilder::add_constant(const char* key, const char* text, const char* label) {
  Field& field = fields.emplace_back(Field{.key = key, .label = label, .locate = [](void* owner) { return owner; }});
  field.access.get = [text](const void*) { return FieldValues{{.text = text}}; };
  field.access.set = [](void*, const FieldValues&) {};
  return FieldBuilder(field).one_of(key, choices_from_ids({text})).required();
}

FieldBuilder StructTableBuilder::add_values(const char* key, const char* label, FieldType value_type, FieldShape shape,
                                            bool is_enum, Locate locate, FieldValues (*get)(const void*),
                                            void (*set)(void*, const FieldValues&)) {
  Field& field =
      fields.emplace_back(Field{.key = key, .label = label, .type = value_type, .shape = shape, .is_enum = is_enum});
  field.locate = std::move(locate);
  field.access = {.get = get, .set = set};
  if (value_type == FieldType::kInteger) field.range = {INT32_MIN, INT32_MAX};
  return FieldBuilder(field);
}

FieldBuilder StructTableBuilder::add_objects(const char* key, const char* label, FieldShape shape, Locate locate,
                                             FieldAccess access, const StructTable& table) {
  Field& field = fields.emplace_back(Field{.key = key, .label = label, .type = FieldType::kObject, .shape = shape});
  field.table = std::make_shared<const StructTable>(table);
  field.locate = std::move(locate);
  field.access = std::move(access);
  return FieldBuilder(field);
}

FieldBuilder StructTableBuilder::add_same_object(const char* key, const char* label, const StructTable& table) {
  // The object has members outside the group too, so reading the group must not reset it.
  const FieldAccess access{.count = [](const void*) -> std::size_t { return 1; },
                           .item = [](void* owner, std::size_t) { return owner; },
                           .append = [](void* owner, const void*) { return owner; }};
  return add_objects(key, label, FieldShape::kSingle, [](void* owner) { return owner; }, access, table);
}

void StructTableBuilder::add_all(const Locate& locate, const StructTable& table) {
  for (const Field& field : table.fields)
    fields.emplace_back(field).locate = [locate, inner = field.locate](void* owner) { return inner(locate(owner)); };
}

FieldChoices choices_from_ids(const std::vector<std::string>& ids) {
  FieldChoices choices;
  for (const std::string& id : ids) choices.push_back({id, id});
  return choices;
}

}  // namespace rackcast
