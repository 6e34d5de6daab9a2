/*
 * options.c
 *		The options that come with a question. A lane that takes one of its own lists it here.
 */
#include "postgres.h"

#include "answer/call.h"
#include "common/strings.h"

#define KIND_BIT(kind) (1 << (kind))

typedef struct Option
{
	const char *name;
	int kinds; /* KIND_BITs */
	const char *takes;
} Option;

static const Option known_options[] = {
	{"ascii", KIND_BIT(DOC_BOOL), "true or false"},
	{"baseline", KIND_BIT(DOC_STRING), "the name of a baseline to score against"},
	{"budget", KIND_BIT(DOC_STRING), "\"normal\" or \"large\""},
	{"lanes", KIND_BIT(DOC_ARRAY) | KIND_BIT(DOC_STRING), "a list of lanes"},
	{"on_behalf_of", KIND_BIT(DOC_STRING) | KIND_BIT(DOC_NUMBER), "the name or id of a user"},
	{"reply_to", KIND_BIT(DOC_STRING) | KIND_BIT(DOC_OBJECT) | KIND_BIT(DOC_NULL),
	 "an earlier answer's id or its document"},
	{"rows", KIND_BIT(DOC_NUMBER), "a number of rows"},
	{"sql", KIND_BIT(DOC_BOOL), "true or false"},
	{"width", KIND_BIT(DOC_NUMBER), "a number of columns"},
};

static void
check_option(const Doc *given)
{
	List *names = NIL;

	for (size_t i = 0; i < lengthof(known_options); i++)
	{
		const Option *option = &known_options[i];

		names = strings_append(names, option->name);
		if (strcmp(option->name, given->key) != 0)
			continue;
		if (option->kinds & KIND_BIT(given->kind))
			return;
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("option \"%s\" takes %s", option->name, option->takes)));
	}
	ereport(ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("unknown option \"%s\"", given->key),
			 errhint("The options are %s.", strings_prose(names, "and"))));
}

void
options_check(const Doc *options)
{
	if (!doc_is_null(options) && !doc_is(options, DOC_OBJECT))
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("options must be a JSON object"),
				 errhint("For example: {\"sql\": true}")));
	foreach_doc (given, options)
		check_option(given);
}

/* A question back gives no number, so it is always allowed. */
int
options_lanes(const Doc *options)
{
	Doc *names = doc_get(options, "lanes");
	int lanes = LANE_BIT(LANE_CLARIFY);

	if (names == NULL)
		return lanes | LANE_BIT(LANE_CERTIFIED) | LANE_BIT(LANE_SEMANTIC) |
			   LANE_BIT(LANE_GENERATED);
	foreach_ptr (Doc, name, doc_as_list(names))
	{
		Lane lane;

		if (!answer_lane_from_name(name->text, &lane))
			ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
							errmsg("unknown lane %s", doc_to_text(name)),
							errhint("The lanes are certified, semantic, generated and clarify.")));
		lanes |= LANE_BIT(lane);
	}
	return lanes;
}

bool
options_large_budget(const Doc *options)
{
	const char *budget = doc_get_text(options, "budget");

	if (budget != NULL && strcmp(budget, "normal") != 0 && strcmp(budget, "large") != 0)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("unknown budget \"%s\"", budget),
				 errhint("The budgets are normal and large.")));
	return string_equal(budget, "large");
}
