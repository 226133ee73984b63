//! The window around the screen.

use sombre_platform::WindowSetting;

use crate::{Machine, commands};

#[commands]
impl Machine {
    /// Shows the screen in a window. Alt+Enter does the same for the user.
    fn set_window_on(&mut self) {
        self.host.set_window(WindowSetting::FullScreen(false));
    }

    /// Fills the display with the screen, keeping its shape. The display's own mode never changes.
    fn set_window_off(&mut self) {
        self.host.set_window(WindowSetting::FullScreen(true));
    }

    /// Sets the text of the window's title bar.
    fn set_window_title(&mut self, title: String) {
        self.host.set_window(WindowSetting::Title(title));
    }

    /// Moves the window's top left corner to `x`, `y` on the desktop, where the desktop allows that.
    fn set_window_position(&mut self, x: i32, y: i32) {
        self.host.set_window(WindowSetting::Position(x, y));
    }

    /// Sets the window's inner `width` and `height`. The screen keeps its own size, and is scaled to fit.
    fn set_window_size(&mut self, width: i32, height: i32) {
        self.host.set_window(WindowSetting::Size(width.max(1) as u32, height.max(1) as u32));
    }

    /// With `style` and `caption` both 0, the window loses its border and title bar. `icon` has nothing to act on here.
    fn set_window_layout(&mut self, style: i32, caption: i32, _icon: i32) {
        self.host.set_window(WindowSetting::Decorated(style != 0 || caption != 0));
    }

    /// Hides the window. The program runs on.
    fn hide_window(&mut self) {
        self.host.set_window(WindowSetting::Visible(false));
    }

    /// Shows the window again.
    fn show_window(&mut self) {
        self.host.set_window(WindowSetting::Visible(true));
    }

    /// Makes the window fill the desktop.
    fn maximize_window(&mut self) {
        self.host.set_window(WindowSetting::Maximize);
    }

    /// Puts the window away in the task bar.
    fn minimize_window(&mut self) {
        self.host.set_window(WindowSetting::Minimize);
    }

    /// Undoes `maximize window` and `minimize window`.
    fn restore_window(&mut self) {
        self.host.set_window(WindowSetting::Restore);
    }

    /// Brings the program's own window in front of the others. It cannot reach one with another `title`.
    fn window_to_front(&mut self, title: Option<String>) {
        if title.is_none() {
            self.host.set_window(WindowSetting::Focus);
        }
    }

    /// Always 0: a program cannot see the windows of others, whatever their `title`.
    fn window_exist(&self, _title: String) -> bool {
        false
    }

    /// The window's inner width. With no window, the screen's.
    fn window_width(&mut self) -> i32 {
        self.window_size().0 as i32
    }

    /// The window's inner height. With no window, the screen's.
    fn window_height(&mut self) -> i32 {
        self.window_size().1 as i32
    }

    /// The program runs on while another window has the keyboard, as at the start.
    fn always_active_on(&mut self) {
        self.controls.pauses_without_focus = false;
    }

    /// The program pauses at its next frame while another window has the keyboard.
    fn always_active_off(&mut self) {
        self.controls.pauses_without_focus = true;
    }
}

impl Machine {
    fn window_size(&mut self) -> (u32, u32) {
        if self.host.has_window() && self.frames.shown.is_some() {
            self.host.display().window_size
        } else {
            self.screen_size()
        }
    }
}
