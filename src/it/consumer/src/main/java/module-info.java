module consumer {
    requires dev.hashrange;
}
