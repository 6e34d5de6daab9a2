/*
 * choices.c
 *		Counting through the combinations of a reading's forks, the last fork fastest.
 */
#include "postgres.h"

#include "common/strings.h"
#include "question/choices.h"

int
choices_take(Choices *choices, const char *question, List *labels)
{
	int depth = list_length(choices->forks);
	Fork *fork;

	foreach_ptr (Fork, earlier, choices->forks)
	{
		if (string_equal(earlier->question, question) &&
			list_length(earlier->labels) == list_length(labels))
			return earlier->taken;
	}
	fork = palloc(sizeof(Fork));
	fork->question = question;
	fork->labels = labels;
	fork->taken = depth < list_length(choices->plan) ? list_nth_int(choices->plan, depth) : 0;
	choices->forks = lappend(choices->forks, fork);
	return fork->taken;
}

Choices *
choices_next(const Choices *choices)
{
	for (int depth = list_length(choices->forks) - 1; depth >= 0; depth--)
	{
		const Fork *turning = list_nth(choices->forks, depth);
		Choices *next;

		if (turning->taken + 1 == list_length(turning->labels))
			continue;
		next = palloc0(sizeof(Choices));
		for (int i = 0; i < depth; i++)
			next->plan = lappend_int(next->plan, ((Fork *) list_nth(choices->forks, i))->taken);
		next->plan = lappend_int(next->plan, turning->taken + 1);
		return next;
	}
	return NULL;
}
