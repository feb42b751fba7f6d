package cauril.webhooks.bench;

import cauril.webhooks.fixture.Unchecked;
import java.awt.Color;
import java.awt.Font;
import java.awt.Paint;
import java.nio.file.Path;
import java.text.NumberFormat;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jfree.chart.ChartFactory;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.labels.ItemLabelAnchor;
import org.jfree.chart.labels.ItemLabelPosition;
import org.jfree.chart.labels.StandardCategoryItemLabelGenerator;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.chart.ui.TextAnchor;
import org.jfree.data.category.DefaultCategoryDataset;

/// A bar chart of the median throughput of each receiver, in descending order.
final class ThroughputChart {
    private static final Font LABEL_FONT = new Font(Font.SANS_SERIF, Font.PLAIN, 22);
    private static final Color TEXT_COLOR = new Color(0x1f2933);

    private ThroughputChart() {}

    static void writePng(Path file, String title, Map<Receiver, RunSeries> results) {
        List<Receiver> receivers = results.keySet().stream()
                .sorted(Comparator.comparingDouble(
                        receiver -> -results.get(receiver).getMedianThroughput()))
                .toList();
        var dataset = new DefaultCategoryDataset();
        receivers.forEach(
                receiver -> dataset.addValue(results.get(receiver).getMedianThroughput(), "median", receiver.label));

        JFreeChart chart = ChartFactory.createBarChart(
                title, null, null, dataset, PlotOrientation.HORIZONTAL, false, false, false);
        chart.setBackgroundPaint(Color.WHITE);
        chart.setPadding(new RectangleInsets(20, 20, 10, 20));
        chart.getTitle().setFont(LABEL_FONT.deriveFont(Font.BOLD, 24));
        chart.getTitle().setPaint(TEXT_COLOR);
        CategoryPlot plot = chart.getCategoryPlot();
        plot.setRenderer(createRenderer(receivers));
        plot.setBackgroundPaint(Color.WHITE);
        plot.setOutlineVisible(false);
        plot.setRangeGridlinesVisible(false);
        plot.getRangeAxis().setVisible(false);
        plot.getRangeAxis().setUpperMargin(0.12);
        plot.getDomainAxis().setTickLabelFont(LABEL_FONT);
        plot.getDomainAxis().setTickLabelPaint(TEXT_COLOR);
        plot.getDomainAxis().setTickMarksVisible(false);
        plot.getDomainAxis().setAxisLineVisible(false);
        plot.getDomainAxis().setCategoryMargin(0.3);
        plot.getDomainAxis().setMaximumCategoryLabelWidthRatio(0.4f);
        Unchecked.run(() -> ChartUtils.saveChartAsPNG(file.toFile(), chart, 1200, 100 + 70 * receivers.size()));
    }

    private static BarRenderer createRenderer(List<Receiver> receivers) {
        var renderer = new BarRenderer() {
            @Override
            public Paint getItemPaint(int row, int column) {
                return new Color(
                        switch (receivers.get(column)) {
                            case LIBRARY, BATCHED, THREE_GROUPS -> 0x2563eb;
                            case NO_INBOX -> 0xdde2e8;
                            default -> 0x8896a6;
                        });
            }
        };
        renderer.setBarPainter(new StandardBarPainter());
        renderer.setShadowVisible(false);
        renderer.setDefaultItemLabelGenerator(
                new StandardCategoryItemLabelGenerator(" {2}", NumberFormat.getIntegerInstance(Locale.US)));
        renderer.setDefaultItemLabelsVisible(true);
        renderer.setDefaultItemLabelFont(LABEL_FONT);
        renderer.setDefaultItemLabelPaint(TEXT_COLOR);
        renderer.setDefaultPositiveItemLabelPosition(
                new ItemLabelPosition(ItemLabelAnchor.OUTSIDE3, TextAnchor.CENTER_LEFT));
        return renderer;
    }
}
