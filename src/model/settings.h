/*
 * settings.h
 *		The metric_agent.model_* and metric_agent.embedding_* settings. Only a superuser sets them.
 */
#ifndef METRIC_AGENT_MODEL_SETTINGS_H
#define METRIC_AGENT_MODEL_SETTINGS_H

typedef enum Provider
{
	PROVIDER_COMPATIBLE, /* OpenAI's API as llama.cpp, Ollama and vLLM serve it */
	PROVIDER_OPENAI,
	PROVIDER_ANTHROPIC
} Provider;

/* An unset string is empty. */
typedef struct Endpoint
{
	char *url;
	char *name;
	char *key_file;
} Endpoint;

typedef struct ModelSettings
{
	Endpoint chat;
	Endpoint embedding;
	int provider;
	char *parameters;
	int timeout_ms;
	int max_calls;
	int calls_per_hour;
	int catalog_tokens;
	bool confirm;
	char *replay;
	char *record;
} ModelSettings;

extern ModelSettings model_settings;

extern void model_settings_define(void);

#endif
