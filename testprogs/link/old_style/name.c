extern int counts[];
put_name__(char *s) { ignore(1, 2.0); return counts[0] + s[0]; }
