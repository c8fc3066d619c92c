#pragma once
int isdigit(int), isupper(int), islower(int), isalpha(int), isalnum(int), isxdigit(int), isspace(int), isblank(int);
int isprint(int), isgraph(int), ispunct(int), iscntrl(int), toupper(int), tolower(int);
