/*
 * span_search.c
 *		Looking around a span.
 */
#include "postgres.h"

#include "question/parse.h"

bool
span_has(const Span *span, Role role, Shade shade)
{
	return span != NULL && span->role == role && span->keyword.shade == shade;
}

/* The punctuation before a span. */
int
span_marks(const Parse *parse, const Span *span)
{
	return span == NULL ? 0 : parse->question->sentence->tokens[span->first].marks;
}

static Span *
neighbour(const Parse *parse, const Span *span, int step, RoleSet skipped, int barriers)
{
	for (int i = span == NULL ? -1 : span->index + step; i >= 0 && i < parse->span_count; i += step)
	{
		if (span_marks(parse, &parse->spans[step > 0 ? i : i + 1]) & barriers)
			return NULL;
		if (!span_is(&parse->spans[i], skipped))
			return &parse->spans[i];
	}
	return NULL;
}

Span *
span_before(const Parse *parse, const Span *span, RoleSet skipped)
{
	return neighbour(parse, span, -1, skipped, 0);
}

Span *
span_after(const Parse *parse, const Span *span, RoleSet skipped)
{
	return neighbour(parse, span, 1, skipped, 0);
}

Span *
span_before_in_clause(const Parse *parse, const Span *span, RoleSet skipped)
{
	return neighbour(parse, span, -1, skipped, MARKS_BREAK);
}

Span *
span_after_in_clause(const Parse *parse, const Span *span, RoleSet skipped)
{
	return neighbour(parse, span, 1, skipped, MARKS_BREAK);
}

Span *
span_find(const Parse *parse, RoleSet roles)
{
	foreach_span (span, parse)
	{
		if (span_is(span, roles))
			return span;
	}
	return NULL;
}

Span *
span_find_shade(const Parse *parse, Role role, Shade shade)
{
	foreach_span (span, parse)
	{
		if (span_has(span, role, shade))
			return span;
	}
	return NULL;
}

/* A word that asks for a difference itself, and not only which of two is greater. */
Span *
span_find_change(const Parse *parse)
{
	foreach_span (span, parse)
	{
		if (span->role == ROLE_CHANGE && span->keyword.shade != SHADE_OPEN)
			return span;
	}
	return NULL;
}

RoleSet
span_roles_between(const Span *a, const Span *b)
{
	RoleSet roles = 0;

	for (const Span *span = Min(a, b) + 1; span < Max(a, b); span++)
		roles |= UINT64CONST(1) << span->role;
	return roles;
}

void
span_place_between(Span *a, Span *b, RoleSet roles)
{
	for (Span *span = Min(a, b) + 1; span < Max(a, b); span++)
		span->is_placed = span->is_placed || span_is(span, roles);
}

/* Makes it a keyword, which is placed if its role needs no place. */
void
span_retype(Span *span, Role role)
{
	span->role = role;
	span->keyword = (Keyword){.role = role};
	span->is_placed = role >= FIRST_KEYWORD_ROLE && role < FIRST_BINDING_ROLE;
}

const Token *
span_head(const Parse *parse, const Span *span)
{
	return &parse->question->sentence->tokens[span->end - 1];
}

bool
span_says(const Parse *parse, const Span *span, const char *phrases)
{
	return span != NULL && cursor_take(&(Cursor){parse->question->sentence, span->first}, phrases);
}

char *
span_quote(const Parse *parse, const Span *span)
{
	return sentence_quote(parse->question->sentence, span->first, span->end);
}
