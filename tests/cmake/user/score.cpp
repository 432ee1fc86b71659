int royal_flush();

int main() { return royal_flush() != 7462; }
