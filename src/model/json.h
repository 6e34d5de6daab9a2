/*
 * json.h
 *		JSON as models and recordings hold it: in UTF-8, and not to be trusted to be JSON at all.
 */
#ifndef METRIC_AGENT_MODEL_JSON_H
#define METRIC_AGENT_MODEL_JSON_H

#include "common/doc.h"

/* The value that UTF-8 text starts with, or NULL. If rest is given, it gets what follows. */
extern Doc *model_json_read(const char *utf8, const char **rest);

/* For JSON in this source, or from a setting. NULL unless all of the text is one value. */
extern Doc *model_json_parse(const char *text);

extern const char *model_to_utf8(const char *text);

/*
 * For a prompt: JSON with no "<", since servers read tags such as <|im_end|> as the end of a turn
 * wherever they stand.
 */
extern char *model_json_quote(const Doc *doc);

#endif
