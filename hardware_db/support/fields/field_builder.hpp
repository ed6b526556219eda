#pragma once

#include "hardware_db/support/fields/field_access.hpp"

namespace rackcast {

/// Sets the details of a field that was just added to a table. Calls chain, within one statement.
class FieldBuilder {
 public:
  explicit FieldBuilder(Field& field) : field_(field) {}

  /// Explains the key in plain sentences, for tooltips, the schema and the reference page. Every field needs it.
  FieldBuilder& help(std::string_view text);
  FieldBuilder& unit(const char* name);
  /// Has forms show and take this fraction as a percentage. JSON keeps the fraction.
  FieldBuilder& percentage();
  /// Has forms fold the key away under "Advanced".
  FieldBuilder& advanced();
  /// Links the key's entry in the reference to a page of the manual, such as "money.md".
  FieldBuilder& see(const char* page);
  /// Says what applies while the key is left out, where the member's own default value does not show that.
  FieldBuilder& by_default(std::string_view text);
  FieldBuilder& by_default(std::string (*describe)(const FieldScope&));

  FieldBuilder& range(double least, double most);
  /// Has the reader enforce a narrower range that depends on keys read earlier.
  FieldBuilder& narrowed(FieldRange (*bounds)(const FieldScope&));
  /// Gives a member of type Seconds in multiples of `size`, from `least` up to ten years.
  FieldBuilder& duration(Seconds size, const char* name, double least);

  /// Accepts only these values. `kind` is what an error calls one. For an enum, list them in the enum's order.
  FieldBuilder& one_of(const char* kind, FieldChoices choices);
  /// Accepts only the values that `choices` finds in the scope. `note` describes them in the references.
  FieldBuilder& one_of(const char* kind, std::string_view note, FieldChoices (*choices)(const FieldScope&));
  /// Offers these values in forms, and leaves it to the field's `check` to refuse others.
  FieldBuilder& offers(std::string_view note, FieldChoices (*choices)(const FieldScope&));
  /// Gives the schema a regular expression for the text. The field's `check` must enforce it.
  FieldBuilder& pattern(const char* expression);
  /// Lets JSON give this text as a number or as true or false too. Text that is a number is written as one.
  FieldBuilder& any_scalar();

  /// Takes text for which `is_file_name` holds as a path, in place of one of the choices.
  FieldBuilder& or_file(bool (*is_file_name)(const std::string&));
  /// Names the function that lists the files read through this path, for a path that may be a folder.
  FieldBuilder& reads(std::vector<std::filesystem::path> (*files_behind)(const std::filesystem::path&));

  FieldBuilder& required();
  /// Requires the key, and refuses an empty list with this cause and fix.
  FieldBuilder& not_empty(const char* error);
  FieldBuilder& at_most(std::size_t items);
  /// Accepts a single value in place of a list, and writes a list of one that way.
  FieldBuilder& or_single_item();
  /// Makes the field apply only while `key` is set, or only while it is not. Otherwise it is neither written nor shown,
  /// and JSON that has it is refused with `error`.
  FieldBuilder& only_with(const char* key, const char* error);
  FieldBuilder& only_without(const char* key, const char* error);
  /// Runs `hook` on the key's JSON once its whole value has been stored.
  FieldBuilder& check(void (*hook)(const JsonField&, const FieldScope&));
  /// Reads the key before the others of its object, because they depend on it.
  FieldBuilder& read_first();

  /// Writes the key even when it has its default value.
  FieldBuilder& always_written();
  /// Writes a whole number as 700.0, not 700.
  FieldBuilder& with_decimal_point();
  /// Narrows a member that is a map to its one optional entry under the field's key.
  FieldBuilder& map_entry();

 private:
  Field& field_;
};

/// The part of TableOf that does not depend on the struct.
class StructTableBuilder : public StructTable {
 public:
  /// Adds a required key that always has this text, and no member.
  FieldBuilder add_constant(const char* key, const char* text, const char* label);

 protected:
  using Locate = std::function<void*(void*)>;

  FieldBuilder add_values(const char* key, const char* label, FieldType value_type, FieldShape shape, bool is_enum,
                          Locate locate, FieldValues (*get)(const void*), void (*set)(void*, const FieldValues&));
  FieldBuilder add_objects(const char* key, const char* label, FieldShape shape, Locate locate, FieldAccess access,
                           const StructTable& table);
  FieldBuilder add_same_object(const char* key, const char* label, const StructTable& table);
  void add_all(const Locate& locate, const StructTable& table);
};

/// Builds the field table of `Owner`. Add keys in the order in which they are to be written:
///
///     TableOf<SiteSpec> t;
///     t.add("pue", &SiteSpec::pue, "PUE").range(1, 5).by_default("set by the cooling").help("...");
template <typename Owner>
class TableOf : public StructTableBuilder {
 public:
  /// `start` has the values of keys that are left out.
  explicit TableOf(Owner start = {}) {
    type = &typeid(Owner);
    defaults = std::make_shared<Owner>(std::move(start));
  }

  /// Adds a key for a bool, int, double, Seconds, string, path or enum, or for an optional, vector or map of one.
  template <typename Member>
  FieldBuilder add(const char* key, Member Owner::* member, const char* label) {
    return add_member<Member>(key, label, locator(member));
  }

  /// Adds a key for a struct, or for an optional or vector of one, with the table that describes that struct.
  template <typename Member, typename Object>
  FieldBuilder add(const char* key, Member Owner::* member, const char* label, const TableOf<Object>& table) {
    using Traits = field_access::Shape<std::conditional_t<std::is_same_v<Member, Object>, void, Member>>;
    static_assert(std::is_same_v<Member, Object> || std::is_same_v<typename Traits::Item, Object>);
    return add_objects(key, label, Traits::kShape, locator(member),
                       field_access::for_objects(static_cast<const Member*>(nullptr)), table);
  }

  /// Adds a key for one entry of an `Owner` that is itself a map.
  FieldBuilder add_entry(const char* key, const char* label) {
    return add_member<Owner>(key, label, [](void* owner) { return owner; }).map_entry();
  }

  /// Adds a key whose JSON object groups further members of `Owner` itself.
  FieldBuilder add_group(const char* key, const char* label, const TableOf& table) {
    return add_same_object(key, label, table);
  }

  /// Adds the keys of a member struct directly to this object, with no JSON object of their own.
  template <typename Member>
  void include(Member Owner::* member, const TableOf<Member>& table) {
    add_all(locator(member), table);
  }

 private:
  template <typename Member>
  static Locate locator(Member Owner::* member) {
    return [member](void* owner) -> void* { return &(static_cast<Owner*>(owner)->*member); };
  }

  template <typename Member>
  FieldBuilder add_member(const char* key, const char* label, Locate locate) {
    using Traits = field_access::Shape<Member>;
    using Item = typename Traits::Item;
    return add_values(key, label, field_access::type_of<Item>(), Traits::kShape, std::is_enum_v<Item>,
                      std::move(locate), field_access::get_values<Member>, field_access::set_values<Member>);
  }
};

/// Returns choices whose labels are their ids.
[[nodiscard]] FieldChoices choices_from_ids(const std::vector<std::string>& ids);

}  // namespace rackcast
