/*
 * card.h
 *		An answer for people to read, drawn from its document alone.
 *
 * The document may be any JSON at all, since metric_card takes it from its caller.
 */
#ifndef METRIC_AGENT_CARD_H
#define METRIC_AGENT_CARD_H

#include "card/figures.h"

/* Returns an array of lines. With follows_up, a reply is known to need no id. */
extern Doc *card_draw(const Doc *document, const Doc *options, bool follows_up);

/* table.c */
extern void table_draw(Sheet *sheet, const List *figures, const Doc *rows, int max_rows);

/* headline.c: one sentence, in which every number, rank and comparison is a cell of the result. */
extern const char *headline_write(const Doc *document, const List *figures);

/* phrases.c: parts of a document in words. Each gives NULL or NIL if there is nothing to say. */
extern const char *phrase_request(const Doc *request, bool with_filters);
extern const char *phrase_period(const Doc *period);
extern const char *phrase_instant(const char *iso_time);
extern const char *phrase_role(const Doc *provenance);
extern const char *phrase_lane(const Doc *document);
extern List *phrases_feeds(const Doc *feeds);

/* Each object's two keys, joined by the word: "a" "means" "b". */
extern List *phrases_pairs(const Doc *objects, const char *left, const char *joint,
						   const char *right);

/* explain.c: the seven parts of metric_explain, as an array of lines. */
extern Doc *explain_draw(const Doc *receipt, const Doc *options);

#endif
