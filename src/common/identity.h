/*
 * identity.h
 *		Running the extension's own statements as another role.
 */
#ifndef METRIC_AGENT_IDENTITY_H
#define METRIC_AGENT_IDENTITY_H

typedef struct Identity
{
	Oid role;
	int security_context;
	int setting_level;
} Identity;

/*
 * Becomes the role, unable to change role again or make temporary objects, with a search_path
 * that nobody else can put objects on. Settings changed with GUC_ACTION_SAVE last until
 * identity_restore. An error needs no clean-up: the abort restores all of it.
 */
extern Identity identity_assume(Oid role);
extern void identity_restore(Identity previous);

/* Changes a setting until identity_restore. */
extern void identity_set(const char *name, const char *value);

extern Oid identity_extension_owner(void);

#endif
