struct job { int first, count; double scale; };
