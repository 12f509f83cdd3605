"""A state graph on paper: as SVG, PNG, PDF or DOT."""
