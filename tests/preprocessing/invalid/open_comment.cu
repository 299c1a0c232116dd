int before;
/* never closed
