package infra;

import java.util.List;

record Certificate(List<String> subjects) {}
