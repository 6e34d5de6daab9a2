/*
 * document.c
 *		The answer document. It holds all that a card shows, so that a card needs nothing else.
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "answer/call.h"

static const char *const role_names[] = {
	[COLUMN_GROUP] = "group",	[COLUMN_METRIC] = "metric", [COLUMN_PREVIOUS] = "previous",
	[COLUMN_CHANGE] = "change", [COLUMN_GROWTH] = "growth", [COLUMN_SHARE] = "share",
	[COLUMN_MIN] = "min",		[COLUMN_MAX] = "max",
};

static void
set_if_given(Doc *object, const char *key, const char *text)
{
	if (text != NULL)
		doc_set_string(object, key, text);
}

static const char *
field_label(const Field *field)
{
	if (field->route == NULL || field->grain != GRAIN_NONE)
		return NULL;
	return field->route->dimension != NULL ? field->route->dimension->naming.label
										   : field->route->entity->naming.label;
}

static void
describe_field(Doc *info, const Field *field)
{
	set_if_given(info, "label", field_label(field));
	if (field->custom != NULL)
		doc_set_string(info, "grain", field->custom->name);
	else if (field->grain != GRAIN_NONE && field->part == PART_NONE)
		doc_set_string(info, "grain", grain_name(field->grain));
}

static void
describe_column(Doc *info, const OutputColumn *column)
{
	bool is_fraction = column->role == COLUMN_GROWTH || column->role == COLUMN_SHARE;

	doc_set_string(info, "role", role_names[column->role]);
	if (column->metric == NULL)
	{
		describe_field(info, column->field);
		return;
	}
	doc_set_string(info, "metric", column->metric->naming.name);
	set_if_given(info, "label", column->metric->naming.label);
	set_if_given(info, "unit", is_fraction ? "percent" : column->metric->unit);
	doc_set(info, "additive",
			doc_bool(column->role != COLUMN_GROWTH && metric_is_additive(column->metric)));
}

Doc *
document_columns(const Answer *answer)
{
	Doc *columns = doc_array();

	foreach_ptr (const char, name, answer->rows->names)
	{
		int position = foreach_current_index(name);
		Doc *info = doc_append(columns, doc_object());

		doc_set_string(info, "name", name);
		doc_set_string(info, "type",
					   format_type_with_typemod(list_nth_oid(answer->rows->types, position), -1));
		if (answer->frame != NULL && position < list_length(answer->frame->columns))
			describe_column(info, list_nth(answer->frame->columns, position));
	}
	return columns;
}

static Doc *
append_message(Doc *array, const char *code, const char *message)
{
	Doc *entry = doc_append(array, doc_object());

	doc_set_string(entry, "code", code);
	doc_set_string(entry, "message", message);
	return entry;
}

static void
add_result(Doc *document, const Answer *answer)
{
	Doc *caveats = doc_set(document, "caveats", doc_array());

	doc_set_string(document, "lane", answer_lane_name(answer->lane));
	doc_set(document, "columns", doc_from_strings(answer->rows->names));
	doc_set(document, "column_info", document_columns(answer));
	doc_set(document, "rows", answer->rows->rows);
	foreach_ptr (Caveat, caveat, answer->caveats)
		append_message(caveats, caveat->code, caveat->message);
}

static void
add_clarify(Doc *document, const Answer *answer)
{
	Doc *clarify = doc_set(document, "clarify", doc_object());
	Doc *options = doc_set(clarify, "options", doc_array());

	doc_set_string(document, "lane", answer_lane_name(LANE_CLARIFY));
	doc_set_string(clarify, "question", answer->clarify_question);
	foreach_ptr (ClarifyOption, option, answer->clarify_options)
	{
		Doc *entry = doc_append(options, doc_object());

		doc_set_string(entry, "label", option->label);
		doc_set_string(entry, "definition", option->definition);
		doc_set(entry, "request", option->request);
	}
}

static void
add_decline(Doc *document, const Decline *decline)
{
	Doc *entry = doc_set(document, "decline", doc_object());

	doc_set_string(entry, "kind", decline_kind_name(decline->kind));
	doc_set_string(entry, "reason", decline->reason);
	if (decline->suggestion != NULL)
		doc_set(entry, "suggestion", decline->suggestion);
}

Doc *
document_problems(const List *problems)
{
	Doc *entries = doc_array();

	foreach_ptr (Problem, problem, problems)
		doc_set(append_message(entries, problem->code, problem->message), "allowed",
				doc_from_strings(problem->allowed));
	return entries;
}

static void
add_failure(Doc *document, const Answer *answer)
{
	Doc *failure = doc_set(document, "failure", doc_object());

	doc_set_string(failure, "code", answer->failure_code);
	doc_set_string(failure, "message", answer->failure_message);
	set_if_given(failure, "detail", answer->failure_detail);
}

Doc *
document_build(const Answer *answer)
{
	Doc *document = doc_object();

	doc_set_string(document, "id", answer->id);
	doc_set_string(document, "status", answer_status_name(answer->status));
	set_if_given(document, "question", answer->question);
	if (answer->request != NULL && (answer->question == NULL || provenance_is_open(answer)))
		doc_set(document, "request", answer->request);
	switch (answer->status)
	{
		case STATUS_ANSWERED:
			add_result(document, answer);
			break;
		case STATUS_CLARIFY:
			add_clarify(document, answer);
			break;
		case STATUS_DECLINED:
			add_decline(document, answer->decline);
			break;
		case STATUS_REJECTED:
			doc_set(document, "problems", document_problems(answer->problems));
			break;
		case STATUS_FAILED:
			add_failure(document, answer);
			break;
	}
	doc_set(document, "provenance", provenance_build(answer));
	doc_set(document, "timings", answer->timings);
	return document;
}
