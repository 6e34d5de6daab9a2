/*
 * yaml_read.c
 *		YAML text to Docs that know their file and line, through libyaml's events.
 *
 * Scalars follow YAML 1.2, so NO and on are text, and only numbers that JSON would write the same
 * way are numbers, so 007 keeps its zeros. An alias shares its anchor's nodes but is charged in
 * full.
 */
#include "postgres.h"

#include <yaml.h>

#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/hsearch.h"

#include "common/strings.h"
#include "layer/stages.h"

#define MAX_YAML_DEPTH 64
#define MAX_YAML_VALUES 1000000
#define MAX_YAML_ENTRIES 10000
#define MAX_YAML_TEXT_BYTES (256 * 1024)
#define MAX_ANCHOR_BYTES 127
#define MAX_NUMBER_DIGITS 100

#define NO_BREAK_SPACE "\xC2\xA0"
#define DIGITS "0123456789"

typedef struct Anchor
{
	char name[MAX_ANCHOR_BYTES + 1];
	Doc *value; /* NULL until it has ended, so that nothing can contain itself */
} Anchor;

typedef struct Member
{
	Doc *value;
	int arrival;
} Member;

typedef struct Reader
{
	Loader *loader;
	const char *file;
	yaml_parser_t parser;
	yaml_event_t event;
	HTAB *anchors;
	bool failed;
} Reader;

static Doc *read_node(Reader *reader, int depth);

static Doc *
place(const Reader *reader, Doc *doc, yaml_mark_t mark)
{
	doc->file = reader->file;
	doc->line = (int) mark.line + 1;
	return doc;
}

static Doc *
fail(Reader *reader, const char *text)
{
	Doc *where = place(reader, doc_null(), reader->event.start_mark);

	if (!reader->failed)
		loader_problem(reader->loader, where, "%s", text);
	reader->failed = true;
	return where;
}

/* Two causes cannot be seen in an editor, and libyaml may notice them a line late. */
static const char *
syntax_remedy(const char *text, size_t line)
{
	for (size_t number = 0; number <= line && *text != '\0'; number++)
	{
		size_t length = strcspn(text, "\n");

		if (number == line && text[strspn(text, " ")] == '\t')
			return "Indent with spaces, not tabs.";
		if (number + 1 >= line && strstr(pnstrdup(text, length), NO_BREAK_SPACE) != NULL)
			return "Replace the no-break space on this line or the one before with a plain one.";
		text += length + (text[length] == '\n');
	}
	return "Check the indentation, and quote text that holds \": \" or starts with \"{{\".";
}

static void
report_syntax_error(Reader *reader)
{
	const yaml_parser_t *parser = &reader->parser;
	yaml_mark_t mark = parser->problem_mark;

	if (parser->error == YAML_MEMORY_ERROR)
		ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory"));
	if (parser->error == YAML_READER_ERROR)
	{
		for (size_t i = 0; i < parser->problem_offset; i++)
			mark.line += parser->input.string.start[i] == '\n';
	}
	loader_problem(
		reader->loader, place(reader, doc_null(), mark), "This is not valid YAML: %s%s. %s",
		parser->problem,
		parser->context && parser->context_mark.line != mark.line
			? psprintf(" %s from line %zu", parser->context, parser->context_mark.line + 1)
			: "",
		syntax_remedy((const char *) parser->input.string.start, mark.line));
	reader->failed = true;
}

/* Moves to the next event. False if that is the one given, or if reading has failed. */
static bool
advance_until(Reader *reader, yaml_event_type_t end)
{
	CHECK_FOR_INTERRUPTS();
	yaml_event_delete(&reader->event);
	if (!reader->failed && !yaml_parser_parse(&reader->parser, &reader->event))
		report_syntax_error(reader);
	return !reader->failed && reader->event.type != end;
}

bool
yaml_is_over_budget(const Loader *loader)
{
	return loader->values_read > MAX_YAML_VALUES || loader->bytes_read > MAX_LAYER_BYTES;
}

static void
charge(Reader *reader, const char *text, int depth)
{
	reader->loader->values_read++;
	reader->loader->bytes_read += text ? (int64) strlen(text) : 0;
	if (depth > MAX_YAML_DEPTH)
		fail(reader,
			 psprintf("Values are nested more than %d deep. Flatten them.", MAX_YAML_DEPTH));
	else if (yaml_is_over_budget(reader->loader))
		fail(reader, psprintf("With its aliases expanded, the layer is over %d values or %d MB. "
							  "Use fewer aliases, or load fewer files.",
							  MAX_YAML_VALUES, MAX_LAYER_BYTES / (1024 * 1024)));
}

static void
charge_contents(Reader *reader, const Doc *doc, int depth)
{
	charge(reader, doc->text, depth);
	foreach_doc (item, doc)
	{
		if (reader->failed)
			return;
		if (item->key != NULL)
			charge(reader, item->key, depth + 1);
		charge_contents(reader, item, depth + 1);
	}
}

static Anchor *
find_anchor(Reader *reader, const yaml_char_t *name, HASHACTION action)
{
	HASHCTL shape = {
		.keysize = MAX_ANCHOR_BYTES + 1, .entrysize = sizeof(Anchor), .hcxt = CurrentMemoryContext};

	if (name == NULL)
		return NULL;
	if (strlen((const char *) name) > MAX_ANCHOR_BYTES)
	{
		fail(reader, psprintf("An anchor's name is over %d bytes. Shorten it.", MAX_ANCHOR_BYTES));
		return NULL;
	}
	if (reader->anchors == NULL)
		reader->anchors =
			hash_create("YAML anchors", 16, &shape, HASH_ELEM | HASH_STRINGS | HASH_CONTEXT);
	return hash_search(reader->anchors, name, action, NULL);
}

static Doc *
read_alias(Reader *reader, int depth)
{
	const yaml_char_t *name = reader->event.data.alias.anchor;
	Anchor *anchor = find_anchor(reader, name, HASH_FIND);
	Doc *copy = doc_null();

	if (anchor == NULL || anchor->value == NULL)
		return fail(reader, psprintf("The alias *%s has no anchor that ends before it in this "
									 "document. Define &%s first.",
									 name, name));
	charge_contents(reader, anchor->value, depth);
	*copy = *anchor->value;
	copy->key = NULL;
	return place(reader, copy, reader->event.start_mark);
}

static bool
is_number(const char *text)
{
	const char *digits = text + (text[0] == '-');
	size_t whole = strspn(digits, DIGITS);
	const char *rest = digits + whole;

	if (whole == 0 || (whole > 1 && digits[0] == '0') || strlen(text) > MAX_NUMBER_DIGITS)
		return false;
	if (rest[0] == '.' && rest[1] != '\0')
		rest += 1 + strspn(rest + 1, DIGITS);
	return rest[0] == '\0';
}

static Doc *
plain_scalar(const char *text)
{
	static const char *const nulls[] = {"", "~", "null", "Null", "NULL"};
	static const char *const booleans[] = {"true", "True", "TRUE", "false", "False", "FALSE"};

	if (string_index(text, nulls, lengthof(nulls)) >= 0)
		return doc_null();
	if (string_index(text, booleans, lengthof(booleans)) >= 0)
		return doc_bool(pg_strcasecmp(text, "true") == 0);
	return is_number(text) ? doc_number(text) : doc_string(text);
}

static const char *
scalar_text(Reader *reader)
{
	const char *text = (const char *) reader->event.data.scalar.value;
	size_t length = reader->event.data.scalar.length;

	if (length > MAX_YAML_TEXT_BYTES)
		fail(reader, psprintf("This value is over %d kB. Shorten it.", MAX_YAML_TEXT_BYTES / 1024));
	else if (strlen(text) != length)
		fail(reader, "Text cannot hold the character \\0. Remove it.");
	else
		return pg_any_to_server(pstrdup(text), (int) length, PG_UTF8);
	return "";
}

static Doc *
read_scalar(Reader *reader)
{
	const char *tag = (const char *) reader->event.data.scalar.tag;
	const char *text = scalar_text(reader);

	if (reader->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE ||
		string_equal(tag, YAML_STR_TAG))
		return doc_string(text);
	return plain_scalar(text);
}

static void
add_entry(Reader *reader, Doc *container, Doc *entry)
{
	container->items = lappend(container->items, entry);
	if (list_length(container->items) > MAX_YAML_ENTRIES)
		fail(reader,
			 psprintf("One list or mapping has over %d entries. Split it.", MAX_YAML_ENTRIES));
}

static Doc *
read_sequence(Reader *reader, int depth)
{
	Doc *array = doc_array();

	while (advance_until(reader, YAML_SEQUENCE_END_EVENT))
		add_entry(reader, array, read_node(reader, depth + 1));
	return array;
}

static int
compare_members(const void *a, const void *b)
{
	const Member *left = a;
	const Member *right = b;
	int order = strcmp(left->value->key, right->value->key);

	return order != 0 ? order : left->arrival - right->arrival;
}

/*
 * Keeps the first member of each key. The first "own" are the mapping's, among which a repeat is a
 * mistake; the rest come from merges, and give way.
 */
static void
keep_first_members(Reader *reader, Doc *object, const List *members, int own)
{
	int count = list_length(members);
	Member *sorted = palloc(count * sizeof(Member));
	bool *is_repeat = palloc0(count * sizeof(bool));

	for (int i = 0; i < count; i++)
		sorted[i] = (Member){list_nth(members, i), i};
	qsort(sorted, count, sizeof(Member), compare_members);
	for (int i = 1; i < count; i++)
	{
		const Doc *value = sorted[i].value;

		is_repeat[sorted[i].arrival] = strcmp(sorted[i - 1].value->key, value->key) == 0;
		if (is_repeat[sorted[i].arrival] && sorted[i].arrival < own)
			loader_problem(reader->loader, value,
						   "The key \"%s\" is on line %d too. Keep one, or start a new document "
						   "between them with \"---\".",
						   value->key, sorted[i - 1].value->line);
	}
	object->items = NIL;
	for (int i = 0; i < count && !reader->failed; i++)
	{
		if (!is_repeat[i])
			add_entry(reader, object, list_nth(members, i));
	}
	pfree(sorted);
	pfree(is_repeat);
}

static void
finish_mapping(Reader *reader, Doc *object, const List *merged)
{
	List *members = object->items;
	int own = list_length(members);

	foreach_ptr (Doc, source, merged)
	{
		if (source->kind == DOC_OBJECT)
			members = list_concat(members, source->items);
		else
			loader_problem(reader->loader, source, "\"<<\" merges mappings only. Point it at one.");
	}
	keep_first_members(reader, object, members, own);
	list_free(members);
}

static Doc *
read_pairs(Reader *reader, int depth)
{
	Doc *object = doc_object();
	List *merged = NIL;

	while (advance_until(reader, YAML_MAPPING_END_EVENT))
	{
		yaml_mark_t mark = reader->event.start_mark;
		bool is_scalar = reader->event.type == YAML_SCALAR_EVENT;
		bool is_plain = is_scalar && reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
		const char *written = is_plain ? scalar_text(reader) : NULL;
		const char *quoted = read_node(reader, depth + 1)->text;
		Doc *value;

		if (written == NULL && quoted == NULL)
			fail(reader, "A key must be text. Quote a value that starts with \"{{\".");
		if (!advance_until(reader, YAML_NO_EVENT))
			break;
		value = place(reader, read_node(reader, depth + 1), mark);
		value->key = written ? written : quoted;
		if (string_equal(written, "<<"))
			merged = list_concat(merged, doc_as_list(value));
		else
			add_entry(reader, object, value);
	}
	if (!reader->failed)
		finish_mapping(reader, object, merged);
	return object;
}

static const yaml_char_t *
anchor_name(const yaml_event_t *event)
{
	if (event->type == YAML_SCALAR_EVENT)
		return event->data.scalar.anchor;
	return event->type == YAML_SEQUENCE_START_EVENT ? event->data.sequence_start.anchor
													: event->data.mapping_start.anchor;
}

/* Reads the node that the current event starts. */
static Doc *
read_node(Reader *reader, int depth)
{
	yaml_mark_t mark = reader->event.start_mark;
	yaml_event_type_t type = reader->event.type;
	Anchor *anchor;
	Doc *node;

	check_stack_depth();
	if (type == YAML_ALIAS_EVENT)
		return read_alias(reader, depth);
	charge(reader, type == YAML_SCALAR_EVENT ? (char *) reader->event.data.scalar.value : NULL,
		   depth);
	anchor = find_anchor(reader, anchor_name(&reader->event), HASH_ENTER);
	if (anchor != NULL)
		anchor->value = NULL;
	if (type == YAML_SCALAR_EVENT)
		node = read_scalar(reader);
	else if (type == YAML_SEQUENCE_START_EVENT)
		node = read_sequence(reader, depth);
	else
		node = read_pairs(reader, depth);
	if (anchor != NULL)
		anchor->value = node;
	return place(reader, node, mark);
}

static void
read_documents(Reader *reader)
{
	while (advance_until(reader, YAML_STREAM_END_EVENT))
	{
		Doc *document;

		if (reader->event.type != YAML_DOCUMENT_START_EVENT ||
			!advance_until(reader, YAML_NO_EVENT))
			continue;
		document = read_node(reader, 1);
		if (!reader->failed && document->kind != DOC_NULL)
			reader->loader->documents = lappend(reader->loader->documents, document);
		if (reader->anchors != NULL)
			hash_destroy(reader->anchors);
		reader->anchors = NULL;
	}
}

static void
name_file(void *argument)
{
	const Reader *reader = argument;

	errcontext("line %zu of %s", reader->event.start_mark.line + 1,
			   reader->file ? reader->file : "the layer");
}

void
yaml_parse(Loader *loader, const char *text, const char *file)
{
	Reader *reader = palloc0(sizeof(Reader));
	ErrorContextCallback context = {
		.callback = name_file, .arg = reader, .previous = error_context_stack};

	reader->loader = loader;
	reader->file = file;
	if (!yaml_parser_initialize(&reader->parser))
		ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory"));
	PG_TRY();
	{
		error_context_stack = &context;
		yaml_parser_set_input_string(&reader->parser, (const unsigned char *) text, strlen(text));
		read_documents(reader);
	}
	PG_FINALLY();
	{
		yaml_event_delete(&reader->event);
		yaml_parser_delete(&reader->parser);
	}
	PG_END_TRY();
}
