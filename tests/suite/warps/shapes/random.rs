//! Random nests of branches and loops that a whole block goes through together, with barriers in
//! their bodies, conditions and steps, and branches on the thread between those.

use fastrand::Rng;

/// Statements for a kernel of [`super::check`].
pub fn generate(seed: u64) -> String {
    let mut generator = Generator { random: Rng::with_seed(seed), loops: 0 };
    format!("int u = 0; {} {}", generator.statement(2, false), generator.statement(1, false))
}

struct Generator {
    random: Rng,
    loops: u32,
}

impl Generator {
    fn choose<T>(&mut self, choices: impl IntoIterator<Item = T>) -> T {
        self.random.choice(Vec::from_iter(choices)).unwrap()
    }

    fn uniform(&mut self) -> &'static str {
        self.choose(["n > 1", "n & 1", "u < n", "u % 3 == 1", "u > 4", "n != 1"])
    }

    fn work(&mut self) -> String {
        let some = self.choose(["t > 9", "t & 1", "t + u < 20", "sum & 4", "t == 0"]);
        let number = self.random.u32(2..10);
        self.choose([
            format!("if ({some}) out[t] += {number};"),
            format!("if ({some}) out[t] = (out[t] * {number} + u) % 1000;"),
            format!("if ({some}) out[t] += {number}; else sum += out[t] % 100;"),
            format!("u += {number};"),
        ])
    }

    fn condition(&mut self) -> String {
        let [a, b, c] = [(); 3].map(|()| self.uniform());
        self.choose([
            a.to_owned(),
            b.to_owned(),
            format!("(MEET, {a})"),
            format!("meet({a})"),
            format!("({a}) && meet({b})"),
            format!("({a}) || meet({b})"),
            format!("(({a}) ? meet({b}) : ({c}))"),
            format!("ANY({a})"),
            format!("may_meet({a})"),
        ])
    }

    fn block(&mut self, depth: u32, is_in_loop: bool) -> String {
        (0..self.random.u32(1..=2)).map(|_| self.statement(depth, is_in_loop) + " ").collect()
    }

    fn statement(&mut self, depth: u32, is_in_loop: bool) -> String {
        let kinds = [0..6, 0..14, 6..14][depth as usize].clone();
        match self.random.u32(kinds) {
            0..3 => self.work(),
            3 => "MEET;".to_owned(),
            4..6 => {
                let jumps = if is_in_loop { &["break", "continue"][..] } else { &["return"] };
                format!("if ({}) {};", self.condition(), self.choose(jumps))
            }
            6 => format!("if ({}) {{ {} }}", self.condition(), self.block(depth - 1, is_in_loop)),
            7 => {
                let [then, otherwise] = [(); 2].map(|()| self.block(depth - 1, is_in_loop));
                format!("if ({}) {{ {then} }} else {{ {otherwise} }}", self.condition())
            }
            8 => {
                let [a, b, c] = [(); 3].map(|()| self.block(depth - 1, false));
                format!("switch (n) {{ case 0: {a} case 1: {b} break; default: {c} }}")
            }
            _ => self.repeat(depth),
        }
    }

    fn repeat(&mut self, depth: u32) -> String {
        self.loops += 1;
        let i = format!("i{}", self.loops);
        let (work, condition, end) = (self.work(), self.condition(), self.choose(["n", "3"]));
        let body = self.block(depth - 1, true) + &work;
        let form = self.choose([
            format!("for (; {i} < {end}; {i}++) {{ {body} }}"),
            format!("for (; {i} < {end}; {i}++, MEET) {{ {body} }}"),
            format!("for (; MEET, {i} < {end}; {i}++) {{ {body} }}"),
            format!("while (meet({i}++ < {end})) {{ {body} }}"),
            format!("while (ANY({i}++ < {end})) {{ {body} }}"),
            format!("while ({i}++ < {end} && ({condition})) {{ {body} }}"),
            format!("for (;;) {{ MEET; if ({i}++ >= {end}) break; {body} }}"),
            format!("do {{ {body} }} while (meet(++{i} < {end}));"),
            format!("do {{ {body} }} while (++{i} < {end});"),
            format!(
                "for (bool go = true; go;) {{ MEET; go = {i}++ < {end}; if (go) {{ {body} }} }}"
            ),
            format!("{i}_again: MEET; if ({i}++ < {end}) {{ {work} goto {i}_again; }}"),
        ]);
        format!("{{ int {i} = 0; {form} }}")
    }
}
