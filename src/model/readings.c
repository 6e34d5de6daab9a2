/*
 * readings.c
 *		Checks what a model says each unplaced phrase means.
 *
 * A phrase must account for a choice of the model's that no other phrase does, or it was ignored;
 * and each choice must come from a phrase, or it was made up. Whether the phrase really means that,
 * code cannot tell.
 */
#include "postgres.h"

#include "common/strings.h"
#include "model/binding.h"
#include "model/describe.h"

static Choice *
find_choice(const List *choices, const char *name)
{
	foreach_ptr (Choice, choice, choices)
	{
		if (strings_contain(choice->names, name))
			return choice;
	}
	return NULL;
}

/* One word would prove little: a definition also names what the metric leaves out. */
static const Metric *
metric_defined_by(const Frame *frame, const char *name, const char *phrase)
{
	foreach_ptr (Metric, metric, frame->metrics)
	{
		if (strcmp(metric->naming.name, name) == 0 && strchr(phrase, ' ') != NULL &&
			strstr(string_lower(metric_definition(metric)), string_lower(phrase)) != NULL)
			return metric;
	}
	return NULL;
}

/* What the names stand for in the request, in words; NIL if any of them adds nothing to it. */
static List *
meanings_of(const Binding *binding, const char *phrase, const List *names, List **unexplained)
{
	List *available = list_copy(*unexplained);
	List *meanings = NIL;

	foreach_ptr (char, name, names)
	{
		Choice *choice = find_choice(available, name);
		const Metric *defined = metric_defined_by(binding->frame, name, phrase);

		if (choice == NULL && defined == NULL)
			return NIL;
		meanings = strings_append_unique(meanings, choice != NULL ? choice->description
																  : describe_metric(defined));
		*unexplained = list_delete_ptr(*unexplained, choice);
	}
	return meanings;
}

List *
readings_check(Binding *binding, const Reading *reading, const Doc *readings)
{
	List *unexplained = list_copy(binding->choices);
	List *allowed = NIL;
	List *clauses = NIL;

	foreach_ptr (Choice, choice, binding->choices)
		allowed = strings_append(allowed, linitial(choice->names));
	foreach_ptr (char, phrase, reading->unplaced)
	{
		List *names = doc_strings(doc_get(readings, phrase));
		List *meanings = meanings_of(binding, phrase, names, &unexplained);

		if (meanings != NIL)
			clauses =
				lappend(clauses, psprintf("\"%s\" as %s", phrase, strings_prose(meanings, "and")));
		else
			binding->problems = chat_add_problem(
				binding->problems, "ignored_phrase",
				psprintf("The request ignores \"%s\". Apply it and name it in readings, or call "
						 "cannot_answer.",
						 phrase),
				allowed);
	}
	foreach_ptr (Choice, choice, unexplained)
	{
		if (choice->is_prompted)
			clauses = lappend(clauses, psprintf("the question as %s", choice->description));
		else
			binding->problems = chat_add_problem(
				binding->problems, "not_asked_for",
				psprintf("No phrase is read as %s.", (char *) linitial(choice->names)), NIL);
	}
	return clauses;
}
